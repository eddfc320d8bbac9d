import { memoize } from '../memoize.ts';
import { isWordCharacter } from './letters.ts';

/**
 * What a section is for. `background` lists state no requirements, though one with an id may stand among them.
 * Nothing under an `excluded` title is an obligation.
 */
export type Role = 'inventory' | 'excluded' | 'acceptance' | 'success' | 'requirements' | 'scenarios' | 'background';
export type NumberedKind = 'requirement' | 'story' | 'step' | 'option';

/** Lower case and without accents, so that a title matches however it was typed. */
const fold = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
const anyOf = (...patterns: string[]): string => `(?:${fold(patterns.join('|'))})`;
const whole = (...patterns: string[]): RegExp => new RegExp(`^${anyOf(...patterns)}$`);

const ACCEPTANCE = anyOf(
  'acceptance (?:test )?(?:criteri(?:a|on|as)|conditions|requirements)|conditions of (?:satisfaction|acceptance)',
  "crit[eé]ri[oe]?s? d[ei] (?:aceptación|aceitação|aceite|accettazione|acceptació)|critères? d'(?:acceptation|acceptance)",
  '(?:akzeptanz|abnahme|annahme) ?kriterien|acceptatiecriteria|accept(?:ans|anse)?kriterier|hyväksymiskriteerit',
  'kryteria (?:akceptacji|odbioru)|akceptační kritéria|criterii de acceptare|kabul (?:kriterleri|ölçütleri)',
  'критери[иї] (?:приемки|приймання|прийняття|принятия)|kriteria penerimaan|tiêu chí (?:chấp nhận|nghiệm thu)',
  '[验驗]收(?:标准|標準|条件|條件|准则|準則|清单|清單|要求)|接受(?:标准|標準)|受け?入れ?(?:基準|条件)|受諾基準|検収条件|承認基準',
  '(?:인수|수락|수용|승인|검수) ?(?:기준|조건)|معايير القبول|קריטריוני קבלה|เกณฑ์การยอมรับ|स्वीकृति मानदंड|κριτήρια αποδοχής',
);
const SUCCESS = anyOf(
  'success (?:criteri(?:a|on)|metrics|measures|indicators)|(?:completion|exit|done|verification|validation) criteria',
  'definition of (?:done|success)|measurable outcomes|criteria for success',
  'crit[eé]r(?:i[oe]?|e)s? d[ei] (?:éxito|sucesso|successo|succès|réussite|conclusão|finalización|validation)|erfolgs ?kriterien|succescriteria|kryteria sukcesu',
  'definici[oó]n de (?:hecho|terminado)|definição de (?:pronto|feito)|définition de (?:terminé|fini)|başarı kriterleri',
  'критери[иї] (?:успеха|успіху|готовности|завершения)|kriteria keberhasilan|tiêu chí (?:thành công|hoàn thành)',
  '(?:成功|完成|验证)(?:标准|標準|指标|指標|基準|条件|的?定[义義])|(?:完了|達成)(?:条件|基準|の定義)|(?:성공|완료) ?(?:기준|조건|지표)',
);
const REQUIREMENT = anyOf(
  'requirements?|requisit[oi]s?|requerimientos?|exigences?|anforderung(?:en)?|vereisten?|eisen|krav|wymagani[ae]',
  'požadav(?:ek|ky)|cerinț[ae]|gereksinim(?:ler)?|требовани[ея]|вимог[аи]|persyaratan|kebutuhan|yêu cầu',
  '需求[项項]?|要求|要件|要求事項|요구 ?사항|요건|المتطلبات|متطلب',
  'vaatimukset|követelmények|απαιτήσεις|דרישות|आवश्यकता(?:एँ|एं)|ข้อกำหนด',
);
const EXCLUDED = anyOf(
  '(?:explicit(?:ly)? )?(?:non ?goals?|non requirements|out of scope|not in scope|exclusions|anti goals)(?: .*)?',
  "not (?:included|doing|planned|required)|won't (?:have|do|fix)|what (?:we're|we are|this is|this does) not.*",
  '(?:explicitly )?(?:rejected|excluded)(?: (?:alternative|option|approach|idea|design|proposal|solution|requirement|feature|scope|from |in |for ).*)?',
  '(?:future|deferred|postponed|withdrawn|deprecated|superseded)(?: (?:requirements?|work|enhancements?|improvements?|considerations?|extensions?|features?|scope|ideas|items|phases?|to .*))?',
  '(?:other |considered )?alternatives?(?: (?:considered|approaches|solutions|designs))?|(?:usage |code )?examples?(?: (?:usage|output|spec|requirements?))?',
  'review (?:and )?acceptance checklist|execution (?:status|flow)|quick guidelines|requirements? (?:completeness|quality)|content quality',
  'fuera del? alcance|fora d[eo] escopo|hors (?:du )?(?:périmètre|champ|scope)|nicht ?ziele|nicht im (?:umfang|scope)|no objetivos|fuori ambito',
  'ejemplos?|exemplos?|exemples?|beispiele?|примеры?|вне (?:рамок|объема).*|не цели',
  '非目[标標]|不在范围内?|范围外|範囲外|範圍外|超出范围|スコープ外|対象外|将来の?拡張|未来扩展|示例|例|범위 (?:외|밖)|제외 ?(?:범위|사항)',
  '(?:审查|审核|評審|评审|審查)[与和與及]?[验驗]收(?:检查)?清[单單]|レビュー.*チェックリスト',
);
const REMARKS = anyOf(
  'baseline|before(?: (?:the |this )?(?:fix|change))?|current (?:state|behaviou?r|implementation)',
  'glossary|terminology|definitions|references|related(?: .*)?|rationale|evidence|next steps|(?:\\S+ )?notes?',
  '(?:key )?(?:assumptions?|entities|constraints and assumptions)(?: and .*)?|(?:open |resolved |outstanding )?(?:questions?|clarifications?)',
  'glosario|glossário|glossaire|glossar|supuestos|suposiciones|premissas|hypothèses|annahmen|notas?|hinweise?|примечания',
  'entidades (?:clave|chave|principais)|entités clés|ключевые сущности|(?:关键|關鍵|核心|主要)(?:实体|實體|エンティティ)|(?:핵심|주요) 엔티티',
  '术语表?|用語集?|假设|假設|前提(?:条件)?|备注|備考|注意事[项項]',
);
const BACKGROUND = anyOf(
  REMARKS,
  'introduction|overview|summary|background|context|purpose|motivation|problem(?: statement| analysis)?|prerequisites',
  '(?:key )?(?:dependencies|risks?)(?: and .*)?|(?:risk )?mitigations?|(?:\\S+ ){0,2}decisions?(?: made)?|change ?log|(?:revision|change) history',
  '(?:requirements? )?(?:traceability|coverage|mapping)(?: matrix)?|(?:implementation |current )?(?:status|progress)|timeline|appendix.*|rollback(?: \\S+)?',
  '.{0,30}(?:trazabilidad|rastreabilidade|traçabilité|rückverfolgbarkeit|追溯矩阵|追踪矩阵|トレーサビリティ).{0,30}',
  'files?(?: (?:to )?(?:modify|modified|create|created|changed?))?',
  'introducción|introdução|einleitung|введение|简介|簡介|介绍|概述|概要|背景|はじめに|依赖|风险|リスク|개요|소개',
);
const WORK_TITLE = whole(
  '(?:technical |implementation )?(?:sub ?)?tasks(?: sub ?tasks)?|implementation (?:plan|steps)|test(?:ing)? (?:plan|strategy)',
  'how to (?:test|verify)|risks?(?: and .*)?|files(?: (?:to )?(?:modify|modified|create|created|changed?))|tareas|tarefas|tâches|aufgaben|задачи',
);
const RULES_TITLE = /^(?:(?:business|validation) rules|(?:technical )?constraints|(?:expected|desired) behaviou?rs?)$/;
const EXCLUDED_TITLE = whole(EXCLUDED);
const REMARKS_TITLE = whole(REMARKS);

/** The first that fits. A phrase may stand anywhere in a criteria title; the others must be the whole title. */
const ROLES: [Role, RegExp][] = [
  ['inventory', /^obligations? inventory$/],
  ['excluded', EXCLUDED_TITLE],
  ['background', whole(BACKGROUND)],
  [
    'acceptance',
    whole(
      ACCEPTANCE,
      'acceptance(?: (?:checklist|checks|gates?|summary|and (?:verification|validation)))?|acs?|[验驗]收',
    ),
  ],
  ['success', whole(SUCCESS, 'dod|done when|done means|(?:done|completion) checklist')],
  ['requirements', whole(REQUIREMENT, 'nfrs?|frs?|non ?functional|must haves?')],
];
const ROLES_BY_PHRASE: [Role, RegExp][] = [
  ['requirements', /^user stories (?:and |with )?(?:acceptance|conditions of)/],
  ['acceptance', new RegExp(ACCEPTANCE)],
  ['success', new RegExp(SUCCESS)],
  [
    'scenarios',
    whole(
      '(?:user |acceptance |test )?scenarios?(?: .*)?|acceptance tests?|edge cases|(?:primary )?user stor(?:y|ies)',
      '(?:escenarios|cenários|scénarios) .*|.{0,4}(?:场景|場景|情境|シナリオ|시나리오).{0,6}|边界情况|邊界情況|エッジケース',
    ),
  ],
  [
    'requirements',
    whole(
      `(?:\\S+ ){0,3}\\S*${REQUIREMENT}(?:一覧|列表|详情|規格|规格|specification| details?)?|requirements (?:and|for) .*`,
      `${REQUIREMENT} (?:(?:n[oã]o? |non |phi )?(?:f[uo]n[cgkz]\\S+|t[eé]c\\S+|chức năng|(?:غير )?الوظيفية)|(?:к|до|de|del|d[aiou]|des|an|dla) .*)`,
    ),
  ],
];

const NUMBERED_KINDS: [NumberedKind, RegExp][] = [
  ['requirement', whole(`(?:\\S+ ){0,2}\\S{0,4}${REQUIREMENT}|req`)],
  ['story', whole('(?:user )?story|historia(?: de usuario)?|用户故事|ユーザーストーリー|scenario|epic|feature')],
  [
    'step',
    whole(
      '(?:implementation |migration )?(?:phase|step|task|stage|milestone|slice|change|fix|pr|commit)|work package',
      'fase|paso|passo|etapa|étape|tarea|tarefa|tâche|schritt|aufgabe|этап|шаг|задача|阶段|階段|步骤|任务|フェーズ|ステップ|タスク|단계',
    ),
  ],
  ['option', whole('option|alternative|approach|solution|opción|opção|variante|вариант|方案|案')],
];

/** A title's words alone: no numbering, emoji, markup or punctuation. */
const topicOf = memoize((text): string => {
  const worded = fold(text.toLowerCase())
    .replace(/^[^\p{L}]*(?:(?:[a-z]|[ivx]+|[一二三四五六七八九十]+)[.)、] ?[\d.]*)?/u, '')
    .replaceAll('&', ' and ')
    .replaceAll('’', "'");
  // Joined anew, an English topic is a one-byte string, for which V8 compiles none of the other scripts' words.
  const characters = Array.from(worded, (character) =>
    character === "'" || isWordCharacter(character) ? character : ' ',
  );
  return characters.join('').replace(/ +/g, ' ').trim();
});

/** With `exactly`, a title that only mentions criteria or requirements has no role. */
export function roleOf(title: string, { exactly = false } = {}): Role | null {
  if (title.length > 120) return null;
  const [main = '', ...asides] = title.split(/[(（[]/);
  const [lead = '', ...others] = main.split(/[:：/|]| [-–—] /).map(topicOf);
  // "Requirement: Export" is one requirement, and "Notes: …" are notes, but "Task 2: Examples" is a task.
  if (others.some(Boolean) && !/s$/.test(lead) && numberedKindOf(lead.replace(/ ?\d.*/, '')) === 'requirement')
    return null;
  if (asides.some((aside) => EXCLUDED_TITLE.test(topicOf(aside)) && !/^ex|^usage/i.test(aside))) return 'excluded';
  // Kiro's bug fixes: "Current Behavior (Defect)" is background, and these two are what is asked for.
  if (/^(expected|unchanged) behaviou?r \((correct|regression)/i.test(title)) return 'acceptance';
  const find = (roles: [Role, RegExp][], topic: string) => roles.find(([, pattern]) => pattern.test(topic))?.[0];
  const role = find(ROLES, lead) ?? (exactly ? undefined : find(ROLES_BY_PHRASE, lead));
  if (role) return role;
  const later = [...others, ...asides.map(topicOf)].map((topic) => find(ROLES, topic));
  return later.find((other) => other === 'acceptance' || other === 'success') ?? null;
}

/** Background even among criteria, where "Dependencies" or "Status" would be one more group of them. */
export const isRemarks = (title: string): boolean => REMARKS_TITLE.test(topicOf(title));

/** How the work will be done or tested, which is no part of a list of requirements that it stands in. */
export const isAboutWork = (title: string): boolean => WORK_TITLE.test(topicOf(title));

/** A list under such a title states requirements in some specs, and only describes the setting in others. */
export const isAboutRules = (title: string): boolean => RULES_TITLE.test(topicOf(title));

export function numberedKindOf(word: string): NumberedKind | null {
  const topic = topicOf(word);
  return NUMBERED_KINDS.find(([, pattern]) => pattern.test(topic))?.[0] ?? null;
}

const NORMATIVE =
  /\b(must|shall|debe(rá|n)?|deve(rá|m)?|doi(t|vent)|muss|müssen|moet|musi)(?![a-z])|долж(ен|н[аоы])|必须|必須|应当|應當|なければならない|すること(。|$)|해야/i;
const WISH =
  /\b(should|needs? to|ha(s|ve) to|(is|are) required to|we want|sollt?e?n?|devrait|debería)\b|应该|需要|べき|必要がある/i;

export const isNormative = (text: string): boolean => NORMATIVE.test(text);

/** Normative, or one of the softer ways in which prose asks for something. */
export const isWish = (text: string): boolean => isNormative(text) || WISH.test(text);
