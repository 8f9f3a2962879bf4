// Lessons that no task needs, about the same shop, in the same folders and with the same nouns.
import type { LessonDraft } from "../../src/domain/lesson.js";

const AREAS: Record<string, string> = {
  "src/billing": "invoice,credit note,refund,ledger entry,discount,exchange rate,receipt",
  "src/payments": "payment,card,gift card,chargeback,payout,Stripe event,wallet",
  "src/auth": "session,password,login attempt,token,account,reset link,cookie",
  "src/orders": "order,order line,return,cancellation,order status,gift message",
  "src/catalog": "product,variant,category,brand,slug,attribute,price list",
  "src/cart": "cart,cart item,guest cart,saved item,quantity",
  "src/checkout": "checkout step,delivery address,order total,purchase,billing address",
  "src/shipping": "parcel,carrier,shipping rate,tracking number,delivery estimate,label",
  "src/inventory": "stock level,reservation,warehouse,restock,supplier",
  "src/tax": "tax rate,VAT number,exemption,tax region",
  "src/promotions": "coupon,campaign,sale price,bundle,voucher batch",
  "src/customers": "customer,address,phone number,consent record,profile",
  "src/subscriptions": "subscription,renewal,plan,trial,billing period",
  "src/search": "search query,index document,synonym,facet,suggestion",
  "src/email": "email,template,bounce,newsletter,attachment",
  "src/notifications": "notification,SMS,device token,alert",
  "src/media": "image,upload,thumbnail,video,avatar",
  "src/reports": "report,export,sales figure,chart,CSV file",
  "src/reviews": "review,rating,moderation decision,reply",
  "src/loyalty": "points balance,reward,member tier,referral",
  "src/admin": "staff user,role,audit entry,bulk action",
  "src/api": "request,response,API key,endpoint,error code",
  "src/graphql": "resolver,mutation,schema type,connection",
  "src/webhooks": "webhook,delivery attempt,payload,endpoint secret",
  "src/jobs": "job,schedule,worker,retry",
  "src/importer": "import,spreadsheet row,column mapping,feed",
  "src/cache": "cache entry,Redis key,menu",
  "src/db": "query,transaction,table,connection",
  "src/observability": "metric,trace,log line,dashboard",
};

const SERVER_RULES = [
  "Load a # through its repository, and never query its table from a controller.",
  "Validate each # with its zod schema at the boundary, so that inner code can trust it.",
  "A missing # is a NotFoundError, not a null that callers have to check.",
  "Emit a domain event after a # changes, instead of calling other modules directly.",
  "The id of a # is a prefixed ULID; do not expose the database's serial number.",
  "Keep # mapping in its serializer, with snake_case names on the wire.",
  "Do not mutate a # that was passed in; return a copy.",
  "Every change to a # records who made it and when.",
  "Process at most 500 of each # per batch, so that locks stay short.",
  "Tests for a # use the real database and not a mocked repository.",
  "The legacy # format is still read for old shops, but must not be written any more.",
  "A new field on a # needs a default, because older clients do not send it.",
  "Limits for a # belong in the shop's settings rather than in constants.",
  "When a # fails, keep the original error as the cause and add context to the message.",
  "Sort each list of # records by creation time and then id, so that the order is stable.",
  "Changes to how a # works need a changelog entry and a note for the support team.",
  "Look up a # on the read replica unless the same request has just written it.",
  "Functions that handle a # take an options object once they have three arguments.",
  "Sample data for a # goes in the seed script, so that the demo shop shows it.",
  "Use the enum for the type of a #; string literals drift.",
];

const SCREENS: Record<string, string> = {
  "web/components": "button,modal,badge,form field,table,tooltip,gallery,tab bar",
  "web/product": "product page,size picker,description,price tag,review list",
  "web/cart": "cart drawer,basket summary,voucher form",
  "web/account": "login form,wishlist,order history,address book",
  "web/home": "banner,carousel,navigation menu,footer",
  "mobile/src": "app screen,bottom sheet,onboarding flow,scanner",
  e2e: "checkout spec,search spec,sign-up spec",
};

const SCREEN_RULES = [
  "The # shows a skeleton while loading, not a spinner.",
  "Check the # at 320 px wide and with 200% text size.",
  "Keep the state of the # in the URL, so that the back button works.",
  "Add a story for each variant of the #, with a screenshot test.",
  "The # must work before JavaScript has loaded.",
  "Animations in the # stop when the shopper prefers reduced motion.",
  "Use logical margins in the #, because Arabic is right to left.",
  "Ask the design team before changing the wording or layout of the #.",
  "The # needs an empty state and an error state with a retry link.",
  "Do not import the # from the barrel file, which breaks code splitting.",
];

const CONDITIONS = [
  "",
  "For marketplace sellers: ",
  "In wholesale shops: ",
  "On the enterprise tier: ",
  "For point-of-sale terminals: ",
  "In sandbox mode: ",
  "For franchise partners: ",
  "In the white-label build: ",
];

/** One in ten is about the whole repository. */
const UNSCOPED_EVERY = 10;

export function asDraft(text: string, path: string): LessonDraft {
  const paths = path ? [path] : [];
  return { kind: "convention", text, paths, author: "reviewer", date: "2026-01-01" };
}

function combine(areas: Record<string, string>, rules: string[]): [string, string][] {
  return Object.entries(areas).flatMap(([folder, nouns]) =>
    nouns
      .split(",")
      .flatMap((noun) => rules.map((rule): [string, string] => [rule.replace("#", noun), folder])),
  );
}

/** Always the same ones, all different. */
export function distractors(amount: number): LessonDraft[] {
  const all = [...combine(AREAS, SERVER_RULES), ...combine(SCREENS, SCREEN_RULES)];

  return Array.from({ length: amount }, (_, index) => {
    // A prime stride visits each once, and spreads the first thousand over all folders and rules.
    const [text, folder] = all[(index * 7919) % all.length] ?? ["", ""];
    const condition = CONDITIONS[Math.floor(index / all.length)];
    return asDraft(condition + text, index % UNSCOPED_EVERY === 0 ? "" : `${folder}/**`);
  });
}
