// Tasks in a reporter's words, each with the lesson in a reviewer's words that its fix must obey.
// They are model-labelled, and about one imagined online shop.

export interface Pair {
  lesson: string;
  /** Empty for a lesson about the whole repository. */
  path: string;
  title: string;
  body: string;
  /** The file that the fix would be planned in. */
  edit: string;
}

function pairs(table: string): Pair[] {
  return table
    .trim()
    .split("\n\n")
    .map((entry) => {
      const [lesson = "", places = "", title = "", body = ""] = entry.split("\n");
      const [path = "", edit = ""] = places.split(" > ");
      return { lesson, path: path === "*" ? "" : path, title, body, edit };
    });
}

/** The ranking may be tuned on these. */
export const SHOP_PAIRS = pairs(`
Amounts are integers in minor units; never multiply a price by a float without going through Money.scale.
src/billing/** > src/billing/discount.ts
Invoice total is off by a cent with a 15% discount
Three items at 19.99 with the discount give 50.98 on the invoice, but the card is charged 50.97. Looks like the price is rounded twice.

Compare session tokens with timingSafeEqual rather than ===.
src/auth/** > src/auth/remember-me.ts
Add a "keep me signed in" option
People complain that they have to log in every day. Store a long-lived token in a cookie and restore the session from it.

Build indexes on large tables CONCURRENTLY, in a migration of their own.
db/migrations/** > db/migrations/0412-orders.sql
Order history page takes 9 seconds
EXPLAIN shows a sequential scan on orders by customer_id. We probably just need an index there.

Background jobs can be delivered twice, so every handler needs an idempotency key.
src/jobs/** > src/jobs/send-receipt.ts
Customers got the same receipt twice
After last night's worker restart about 200 people received duplicate receipts. The job seems to have run again.

User-facing strings go through t() with a key in locales/en.json, never inline.
web/** > web/cart/EmptyCart.tsx
Empty cart should suggest something
Right now the page is blank. Show a friendly message such as "Nothing here yet" and a link to the bestsellers.

Store instants in UTC and convert to the shop's timezone only when rendering.
* > src/reports/daily.ts
Daily sales figures include orders from the next morning
We're in Sydney, and the report for Monday contains Tuesday's orders until 10am. Is it using the server's time zone?

List endpoints page with an opaque cursor, not OFFSET.
src/api/** > src/api/reviews.ts
GET /products/:id/reviews returns everything at once
One product has 40,000 reviews and the response is 30 MB. The API needs pagination here.

Detect an upload's type from its bytes; the extension and Content-Type header are not trusted.
src/media/** > src/media/avatar.ts
Allow WebP profile pictures
Uploading an avatar in .webp fails with "unsupported file". Please accept it like PNG and JPEG.

Use fake timers instead of sleeping in tests.
test/** > test/cart/expiry.test.ts
cart expiry spec is flaky on CI
It waits 2 seconds with setTimeout and then sometimes finds the cart still there. The test fails about one run in ten.

Reserve stock with a conditional UPDATE; reading and then writing the quantity is a race.
src/inventory/** > src/inventory/reserve.ts
We oversold the limited edition
There were 50 in stock and 53 orders went through within the same second.

Outbound calls go through httpClient, which sets a timeout and retries; bare fetch is not allowed.
* > src/shipping/dhl.ts
Get live rates from DHL
Call their REST API at checkout rather than using our static table. Their service is sometimes slow to respond.

Prefix cells that begin with =, + or @ when writing CSV, to stop formula injection.
src/reports/** > src/reports/customers.ts
Let admins download the customer list
Marketing wants a spreadsheet export with name, email and last order date. CSV is fine.

Every icon-only button needs an aria-label.
web/components/** > web/components/Gallery.tsx
Screen reader says "button, button" in the photo gallery
VoiceOver gives no hint of what the previous and next arrows do.

Cache keys must include the tenant id.
src/cache/** > src/cache/menu.ts
Shop A briefly showed shop B's navigation menu
It went away after five minutes, so I suspect Redis caching.

Never log email addresses or postal addresses; log the customer id.
* > src/checkout/submit.ts
Need more diagnostics for failed checkouts
Support can't tell who was affected. Please add logging with details of the buyer when submission fails.

A refund is a new ledger entry with a negative amount; existing ledger rows are never updated.
src/billing/** > src/billing/refund.ts
Support partial refunds
When a customer returns one of three items we can only give back the whole payment. Let staff refund a chosen sum.

Verify the Stripe signature on the raw request body before parsing it.
src/payments/** > src/payments/stripe-events.ts
Handle chargeback notifications
Stripe sends charge.dispute.created and we ignore it. The order should be flagged when that webhook arrives.

Password reset must answer the same whether or not the account exists.
src/auth/** > src/auth/reset.ts
"Forgot password" gives no feedback on a typo
I mistyped my email and waited an hour for the link. Could the form tell me that the address is unknown?

Rename a column in two releases: add and backfill the new one first, drop the old one later.
db/migrations/** > db/migrations/0413-postcode.sql
zip should be called postcode
We sell in twelve countries now. Please change the name of addresses.zip in the database and the code.

Emails are queued through the outbox table in the same transaction, never sent inline from a request.
src/email/** > src/email/welcome.ts
Send a welcome message after sign-up
New customers hear nothing from us. Mail them a short greeting with the confirmation link once they register.

Escape user input with escapeQuery before it goes into an Elasticsearch query string.
src/search/** > src/search/query.ts
Searching for "12/24 (red)" gives a 500
Any search with a slash or a bracket crashes. The log says parse_exception from the cluster.

Weights are kept in grams and dimensions in millimetres; convert only inside a carrier adapter.
src/shipping/** > src/shipping/ups.ts
UPS quotes are far too high for US parcels
A 500 g parcel is priced like a pallet. I think they expect pounds.

Order status changes only through transitionOrder, which checks the state machine and writes the audit trail.
src/orders/** > src/orders/cancel.ts
Let buyers cancel before dispatch
Add a cancel action that marks the order as cancelled so long as it has not left the warehouse.

Products are archived by setting archivedAt and never deleted, because old orders refer to them.
src/catalog/** > src/catalog/remove.ts
Bulk removal of discontinued items
We have 900 products we no longer sell, and want to get rid of them from the catalogue in one go.

VAT is calculated per line and then summed, not on the order total.
src/tax/** > src/tax/vat.ts
Accountant says our tax figures don't match
On baskets that mix books and electronics, the VAT on the invoice differs by a few cents from her software.

Check permissions with can(user, action, resource); do not compare role names.
src/admin/** > src/admin/orders.ts
New read-only role for support staff
Support agents should see orders in the back office but not be able to edit or refund them.

Fields are never removed or renamed in /v1 responses; add a new one and mark the old one deprecated.
src/api/** > src/api/customers.ts
Split name into first and last in the customer endpoint
Our CRM integration needs given and family names separately in the API response instead of one string.

Batch lookups in resolvers with a DataLoader to avoid N+1 queries.
src/graphql/** > src/graphql/product.ts
Expose brand on Product in the GraphQL schema
The mobile app wants to show the brand's name and logo on the listing, for 50 products at a time.

Take colours from the design tokens; no hex values in components.
web/** > web/components/SaleBadge.tsx
Sale badge is unreadable in dark mode
It stays bright yellow with white text when the dark theme is on. Please fix the colour.

Fetch server data with useQuery, not with useEffect and useState.
web/** > web/account/Wishlist.tsx
Wishlist page shows stale items
After removing something and navigating back it is still listed until I reload. The component loads its data only once on mount.

Format prices with Intl.NumberFormat and the shopper's locale rather than toFixed.
web/** > web/components/Price.tsx
German customers see 1,299.00 €
It should read 1.299,00 €. Yen prices also show two decimals, which makes no sense.

Coupon codes are compared case-insensitively after trimming.
src/promotions/** > src/promotions/redeem.ts
Voucher from the newsletter is rejected on iPhone
Typing SUMMER10 works on desktop, but the phone autocorrects it to Summer10 and says the code is invalid.

Recompute prices on the server at checkout; never trust a total sent by the client.
src/checkout/** > src/checkout/express.ts
Add Apple Pay express purchase
From the product page, one tap should post the item and the amount shown and place the order.

A guest's cart is merged into the account's cart on login by adding quantities, not by replacing it.
src/cart/** > src/cart/merge.ts
My basket was emptied when I signed in
I picked five things as a visitor, logged in to pay, and only an old item from last month was there.

Outgoing webhook URLs must pass assertPublicHost, so that private addresses cannot be reached.
src/webhooks/** > src/webhooks/ping.ts
"Send test event" button for integrations
Merchants want to check their endpoint. Post a sample payload to the URL that they entered and show the response.

Stream large exports row by row instead of loading them into an array.
src/reports/** > src/reports/yearly.ts
Worker runs out of memory on the annual sales export
For shops with a million orders the process is OOM-killed before the download is ready.

Strip EXIF metadata from images before they are stored.
src/media/** > src/media/review-photo.ts
Let reviewers attach photos
Customers would like to add pictures from their phone to a product review.

Read environment variables only in src/config, through the zod schema.
* > src/config/index.ts
Make the session lifetime configurable
It is hard-coded to 30 minutes. We'd like to set SESSION_TTL in the env for each deployment.

Tests build their data with the factories in test/factories rather than shared JSON fixtures.
test/** > test/orders/gift.test.ts
Gift orders have no test coverage
Please add tests with a few sample orders and customers that cover gift wrapping and gift messages.

Select elements by role or data-testid in Playwright specs, never by CSS class.
e2e/** > e2e/checkout.spec.ts
Browser tests broke after the restyle
The Playwright checkout run can't find .btn-primary any more.

Monthly renewals are anchored to the original day of the month and clamped to the month's end.
src/subscriptions/** > src/subscriptions/next-charge.ts
Subscriber who joined on 31 January was not billed in February
Their next charge jumped to 3 March, and has stayed on the 3rd since.

Rate limits are keyed by API key, falling back to the client IP from the trusted proxy header.
src/api/** > src/api/throttle.ts
Whole office gets 429 Too Many Requests
We share one IP address, and one colleague's script gets all of us throttled.

Erasing a customer anonymises their orders instead of deleting them, since invoices must be kept for ten years.
src/customers/** > src/customers/close.ts
GDPR: let people close their account
We need a self-service way to have all personal data removed.

Push notifications respect quiet hours and the customer's opt-outs; always send through notify().
src/notifications/** > src/notifications/back-in-stock.ts
Alert shoppers when an item is back
If someone pressed "tell me" on a sold-out product, ping their phone as soon as it is restocked.

Analytics events fire only after cookie consent has been given.
web/** > web/product/track.ts
Track which product tabs get opened
Marketing wants to measure clicks on Description, Sizes and Reviews in Google Analytics.

Changing a slug must leave a 301 redirect from the old URL.
src/catalog/** > src/catalog/rename.ts
Links from Google give 404 after we retitled products
We improved the names last week, and traffic dropped because the old addresses no longer work.

Pin base images by digest and run the container as a non-root user.
deploy/** > deploy/Dockerfile
Move to Node 22
The Dockerfile still uses node:18, which is end of life. Please update the image.

New behaviour ships behind a feature flag that defaults to off.
* > src/checkout/one-page.ts
Try a single-page checkout
We'd like to roll this out gradually, to 10% of shoppers at first, and be able to switch it off quickly.

Use date-fns for date arithmetic; moment is being removed.
* > src/shipping/estimate.ts
Show the estimated delivery date
Add three to five working days to today, skip weekends, and display the range on the product page.

Render merchant-supplied HTML only after sanitizeHtml; dangerouslySetInnerHTML needs it every time.
web/** > web/product/Description.tsx
Product descriptions show raw <b> tags
Sellers paste formatted text, and the markup is displayed literally instead of as bold and lists.

Pass values to SQL as bound parameters, and take sort columns from an allow-list.
src/db/** > src/db/order-list.ts
Make the admin order table sortable
Clicking a column header should sort by it, with ?sort=total&dir=desc passed down to the query.

Gift card balances are debited under a row lock, inside the payment's transaction.
src/payments/** > src/payments/gift-card.ts
Same gift card spent twice
A customer paid in two browser tabs at once, and got 100 € of goods with a 50 € card.

Phone numbers are normalised to E.164 with libphonenumber before saving.
src/customers/** > src/customers/contact.ts
SMS updates never reach UK mobiles
Numbers typed as 07700 900123 fail at Twilio, while those entered with +44 work.

Use the exchange rate frozen on the order, not today's, for anything after the purchase.
src/billing/** > src/billing/credit-note.ts
Credit note in USD is larger than the original charge
The buyer paid in dollars in March. The euro has moved since, and the currency conversion now gives a different sum.

Imports validate every row first and then write all or nothing, reporting errors by line number.
src/importer/** > src/importer/products.ts
Product upload stopped half way with no explanation
My spreadsheet has 2,000 rows. About 800 appeared in the shop, and then it said "something went wrong".

Modals trap focus, close on Escape and return focus to their trigger; use the shared Dialog.
web/components/** > web/components/SizeGuide.tsx
Size guide pop-up can't be used with a keyboard
Tab keeps moving through the page behind the overlay, and there is no way to dismiss it without a mouse.

Scheduled tasks take an advisory lock, because several instances run the same cron.
src/jobs/** > src/jobs/abandoned-carts.ts
Nightly clean-up of abandoned baskets
Every night at 3am, delete carts that nobody has touched for 90 days.

Metric labels must have bounded cardinality: no ids and no raw URLs.
src/observability/** > src/observability/http.ts
Latency per endpoint in Grafana
We want a Prometheus histogram of response times, broken down by request path and shop.

The mobile app keeps tokens in the Keychain or Keystore, never in AsyncStorage.
mobile/** > mobile/src/session.ts
App logs me out whenever I close it
On Android and iOS I have to enter my password at every launch. Please persist the login.

Give images explicit width and height and lazy-load those below the fold.
web/** > web/home/Hero.tsx
Home page jumps around while loading
Lighthouse reports a layout shift of 0.4. The banners push the content down when the pictures arrive.

Errors returned to clients use the problem+json shape with a stable code, and no stack trace.
src/api/** > src/api/errors.ts
Malformed JSON gets an HTML page back
Posting a broken body to the API returns Express's default error page, which our SDK can't parse.

Plurals use ICU messages; do not join translated fragments together.
locales/** > locales/en.json
"1 items in your cart"
The grammar is wrong for one item, and the Polish translation is wrong for most numbers.

Only verified buyers' ratings count towards the average, which is recomputed by a job.
src/reviews/** > src/reviews/score.ts
Star score dropped overnight
A competitor seems to have posted thirty one-star reviews without ever buying the product.

Loyalty points are granted when the return window closes, not at purchase.
src/loyalty/** > src/loyalty/earn.ts
Double rewards weekend
For Black Friday, members should earn twice the points on everything they order.

Adding a dependency needs a licence check, and lodash is not wanted where a built-in will do.
* > src/catalog/facets.ts
Group the filter options by attribute
The sidebar lists sizes and colours mixed together. Something like _.groupBy from lodash would do it.
`);
