/** The titles under which people list what must be true, by language. */
const CRITERIA_TITLES = [
  "acceptance criteri(?:a|on)|acceptance(?: tests)?|success criteria|ac|done when|definition of done|dod|requirements",
  "[驗验]收(?:標準|标准|條件|条件|準則|准则)|完成(?:標準|标准|條件|条件|定義|定义)|需求|要求",
  "受け?入れ?(?:基準|条件)|完了(?:条件|の定義)|要件",
  "(?:인수|수락|수용|완료) ?(?:기준|조건)|요구 ?사항",
  "criterios de aceptaci[oó]n|definici[oó]n de (?:hecho|terminado)|requisitos",
  "crit[eé]rios de aceit(?:a[cç][aã]o|e)|defini[cç][aã]o de pronto",
  "crit[eè]res d['’]acceptation|d[eé]finition de (?:termin[eé]|fini)|exigences",
  "(?:akzeptanz|abnahme)kriterien|anforderungen",
  "criteri di accettazione|requisiti",
  "acceptatiecriteria|vereisten",
  "kryteria akceptacji|wymagania",
  "критерии (?:при[её]мки|готовности)|требования|критерії (?:прийняття|приймання)|вимоги",
  "kabul kriterleri|gereksinimler",
  "kriteria penerimaan",
  "tiêu chí (?:chấp nhận|nghiệm thu)",
  "معايير القبول|معیارهای پذیرش",
  "स्वीकृति मानदंड",
].join("|");

/** Two titles may stand together, as in "验收标准 / Acceptance criteria". */
const CRITERIA_TITLE = new RegExp(`^(?:${CRITERIA_TITLES})(?: ?/? ?(?:${CRITERIA_TITLES}))?$`, "u");

/** Headings under which unticked boxes are work, and not a form's choices. */
const WORK_TITLE =
  /^((sub-?)?tasks?( list)?|to[ -]?dos?|checklist|work( items)?|goals?|description|summary)$/;

/** A bug report's field for what should have happened. */
const EXPECTED_TITLE =
  /^(?:(?:describe )?(?:the |your )?(?:expected|desired)(?: (?:behaviou?r|results?|outcome|output))?|what (?:(?:did|do) you expect(?: to (?:happen|see))?|(?:you |is |was )expected(?: to happen)?|should (?:happen|have happened))(?: instead)?|what is the (?:expected|desired) behaviou?r|(?:预期|預期|期望)的?(?:行[为為]|[结結]果)|期待(?:される|する)(?:動作|挙動|結果)|(?:예상|기대) ?(?:동작|결과)|comportamiento esperado|comportamento (?:esperado|atteso)|comportement attendu|erwartetes verhalten|ожидаемое поведение)$/u;

const MAX_TITLE_LENGTH = 120;

export function isCriteriaTitle(text: string): boolean {
  return text.length <= MAX_TITLE_LENGTH && CRITERIA_TITLE.test(bareTitle(text));
}

export function isWorkTitle(text: string): boolean {
  return text.length <= MAX_TITLE_LENGTH && WORK_TITLE.test(bareTitle(text));
}

export function isExpectedTitle(text: string): boolean {
  return text.length <= MAX_TITLE_LENGTH && EXPECTED_TITLE.test(bareTitle(text));
}

export function isChecklistTitle(text: string): boolean {
  return text.length <= MAX_TITLE_LENGTH && bareTitle(text) === "checklist";
}

export function isBoldLine(text: string): boolean {
  return /^(\*\*+[^*]+\*\*+|__[^_]+__)\s?[:：]?$/.test(text);
}

export function endsInColon(text: string): boolean {
  return /[:：][*_]{0,3}$/.test(text);
}

/** A few words that are not a sentence. */
export function isTerse(text: string): boolean {
  return text.length <= 40 && text.split(" ").length <= 4 && !/[.!。！`]$/.test(text);
}

/** Without the emphasis, numbering, emoji, remark and colon around its words. */
function bareTitle(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/<[^<>]*>|\([^()]*\)|:[a-z_]+:/g, "")
    .replace(/^\P{L}+|[^\p{L}\p{Mc}]+$/gu, "")
    .replace(/\s+/g, " ");
}
