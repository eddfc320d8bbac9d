import { describe, expect, test } from 'vitest';
import { citableHeading } from '../../src/core/spec/manifest.ts';
import { codesOf, idsOf, lines, obligationsOf, summaryOf } from './support.ts';

describe('requirements with ids', () => {
  test.each([
    ['- **FR-001**: Carts MUST total.', 'FR-001: Carts MUST total.'],
    ['- **FR-002a:** Carts MUST total.', 'FR-002a: Carts MUST total.'],
    ['* FR-B1: Carts MUST total.', 'FR-B1: Carts MUST total.'],
    ['- FR-001 Carts MUST total.', 'FR-001: Carts MUST total.'],
    ['- **UI-001** — Carts total.', 'UI-001: Carts total.'],
    ['- **FR-1 Totals.** Add the lines.', 'FR-1: Totals. Add the lines.'],
    ['- **FR-001**：系统必须\n  计算总价。', 'FR-001: 系统必须计算总价。'],
    ['- **FR-001：**系统必须计算总价。', 'FR-001: 系统必须计算总价。'],
    ['- **FR-001** (P1): Carts total.', 'FR-001: (P1) Carts total.'],
    ['- [x] [NFR-SEC-3] Carts total.', 'NFR-SEC-3: Carts total.'],
    ['1. **REQ 4.1**: Carts\n   total.', 'REQ-4.1: Carts total.'],
    ['**FR-001**: Carts total.', 'FR-001: Carts total.'],
    ['**FR-001: Carts MUST total.**', 'FR-001: Carts MUST total.'],
    ['- **FR-001**: Carts ~~round~~ total. <!-- ask -->', 'FR-001: Carts total.'],
    ['### FR-001: Totals\n\nAdd the lines.', 'FR-001: Totals'],
    ['### FR-001\n\nAdd the lines.', 'FR-001: Add the lines.'],
    ['| ID | Priority | Requirement |\n|-|-|-|\n| FR-001 | High | Carts total. |', 'FR-001: Carts total.'],
    ['- **[FR-001]** carts total.', 'FR-001: carts total.'],
    ['- <a id="fr-001"></a>**FR-001**: Carts total.', 'FR-001: Carts total.'],
    ['- **fr-1 totals.** add the lines.', 'FR-1: totals. add the lines.'],
    ['- **SHA-256** names each cart.', 'SHA-256 names each cart.'],
  ])('reads %j', (body, expected) => {
    expect(summaryOf(`# Shop\n\n## Requirements *(mandatory)*\n\n${body}\n`)).toEqual([expected]);
  });

  test('gives none for references, struck items, code, comments, entities, non-goals and the review checklist (surety MAN-04)', () => {
    const spec = lines(
      '## User Scenarios & Testing',
      '**Acceptance Scenarios**:',
      '1. **Given** a cart, **When** it is empty, **Then** it totals 0.',
      '## Requirements',
      '- **FR-001**: Carts MUST total.',
      '- FR-001 MUST hold for guests too.',
      '- **FR-001** and **FR-009** share a module.',
      '- ~~**FR-002**: Carts MUST expire.~~ Dropped in review.',
      '- **FR-003**: ~~Carts MUST merge.~~ (deferred)',
      '- **FR-004**: *(Removed)*',
      '<!-- - **FR-005**: Carts MUST sing. -->',
      '```',
      '- **FR-006**: An example.',
      '```',
      '### Key Entities',
      '- **Cart**: lines and a total',
      '## Out of Scope',
      '- **FR-007**: Carts MUST be shared.',
      '## Notes',
      '- **FR-001**: MUST is meant strictly.',
      '## Review & Acceptance Checklist',
      '- [ ] Success criteria are measurable',
    );
    expect(summaryOf(spec)).toEqual(['FR-001: Carts MUST total.']);
  });

  test.each(['Removed by its author, a post stays hidden.', 'Dropped by the proxy, a call is retried.'])(
    'does not take %j for a withdrawal',
    (text) => {
      expect(summaryOf(lines('## Requirements', `- FR-1: ${text}`, '- FR-2: Superseded by FR-1'))).toEqual([
        `FR-1: ${text}`,
      ]);
    },
  );

  test('keeps sub-items attached, unless they have ids of their own', () => {
    const spec = lines(
      '## Requirements',
      '- FR-1: Export as:',
      '  - CSV',
      '  - JSON',
      '  - FR-1a: Export is streamed.',
    );
    expect(obligationsOf(spec).map(({ source_id, notes }) => [source_id, notes])).toEqual([
      ['FR-1', '- CSV\n- JSON'],
      ['FR-1a', undefined],
    ]);
  });

  test('keeps a requirement that was added to the list without an id, and names what it takes for a remark', () => {
    const spec = lines('## Requirements', '- FR-1: A.', '- FR-2: B.', '- Carts must round down.', '- See the wiki.');
    expect(summaryOf(spec)).toEqual(['FR-1: A.', 'FR-2: B.', 'Carts must round down.']);
    expect(codesOf(spec)).toEqual(['SPEC_TEXT_NOT_CAPTURED']);
  });

  test('keeps a whole list in which only one item has an id, or a sub-item refers to one', () => {
    const spec = lines('## Acceptance criteria', '- AC-1: A', '- Lines add', '  - FR-9 has the details', '- Tax shows');
    expect(summaryOf(spec)).toEqual(['AC-1: A', 'Lines add', 'Tax shows']);
  });

  test('reads a table of ids under a title in another language, and none from a table that only traces them', () => {
    const table = (columns: string) => `| ${columns} |\n|-|-|\n| FR-1 | Totals |\n`;
    expect(summaryOf(`## Kebutuhan Fungsional\n${table('Kode | Uraian')}`)).toEqual(['FR-1: Totals']);
    expect(summaryOf(`## Carts\n${table('Requirement | Description')}`)).toEqual(['FR-1: Totals']);
    expect(summaryOf(`## Carts\n${table('Requirement | Suite')}`)).toEqual([]);
  });

  test('reads ids on consecutive lines, but not one that wrapping put at the start of a line', () => {
    const spec = lines(
      '## Requirements',
      '',
      '**FR-1**: Carts total.',
      '**FR-2**: Totals round.',
      '',
      '- FR-3: Tax is as in',
      'FR-1 and shown.',
    );
    expect(summaryOf(spec)).toEqual([
      'FR-1: Carts total.',
      'FR-2: Totals round.',
      'FR-3: Tax is as in FR-1 and shown.',
    ]);
  });

  test('reads ids under headings in a language that it has no words for', () => {
    const spec = lines('# Kori', '## Toiminnot', '- **TV-001**: Kori laskee summan.', '- **TV-002**: Kori tyhjenee.');
    expect(summaryOf(spec)).toEqual(['TV-001: Kori laskee summan.', 'TV-002: Kori tyhjenee.']);
  });

  test('goes on reading after an example in the middle of the list', () => {
    const spec = lines('## Requirements', '- FR-1: A.', '', '**Example:**', '```', 'x', '```', '- FR-2: B.');
    expect(summaryOf(spec)).toEqual(['FR-1: A.', 'FR-2: B.']);
  });
});

describe('Kiro', () => {
  const requirement = (heading: string, label: string, ...criteria: string[]) =>
    lines(`### ${heading}`, '', '**Story:** I want a total.', '', label, ...criteria);

  test.each([
    ['Requirement 2', '#### Acceptance Criteria'],
    ['Requirement 2: Totals (future prices)', '**Acceptance Criteria:**'],
    ['要件2', '#### 受け入れ基準'],
    ['需求 2：总价', '#### 验收标准'],
    ['Requisito 2 - Total', '#### Criterios de Aceptación'],
    ['Vaatimus 2', '#### Ehdot'],
    ['Requirement 2', '### Acceptance Criteria'],
    ['Requirement 2', ''],
  ])('numbers the criteria under %j and %j', (heading, label) => {
    expect(summaryOf(requirement(heading, label, '1. Lines add', '1. Totals round'))).toEqual([
      '2.1: Lines add',
      '2.2: Totals round',
    ]);
  });

  test.each([
    [['2.1 WHEN a THEN b', '2.2 WHEN c', 'THEN d']],
    [['2.1. WHEN a THEN b', '', '2.2. WHEN c THEN d']],
    [['- **2.1** WHEN a THEN b', '- **2.2** WHEN c THEN d']],
    [['WHEN a THEN b', 'WHEN c THEN d']],
    [['- WHEN a', '- THEN b', '- WHEN c', '- THEN d']],
  ])('reads criteria written as %j', (criteria) => {
    expect(summaryOf(requirement('Requirement 2', '#### Acceptance Criteria', ...criteria))).toEqual([
      '2.1: WHEN a THEN b',
      '2.2: WHEN c THEN d',
    ]);
  });

  test('joins a WHEN bullet to its SHALL bullet, and leaves whole criteria apart', () => {
    const criteria = ['- WHEN a line is added', '- THE SYSTEM SHALL total', '- THE SYSTEM SHALL log'];
    expect(summaryOf(requirement('US-001: Total', '**Acceptance Criteria:**', ...criteria))).toEqual([
      'US-001.1: WHEN a line is added THE SYSTEM SHALL total',
      'US-001.2: THE SYSTEM SHALL log',
    ]);
  });

  test('keeps the numbers after a struck criterion', () => {
    expect(summaryOf(requirement('Requirement 1', '#### Acceptance Criteria', '1. ~~Old~~', '2. New'))).toEqual([
      '1.2: New',
    ]);
  });

  test("takes a bug fix's expected and unchanged behaviour, and not the defect", () => {
    const spec = lines(
      '### Current Behavior (Defect)',
      '1.1 WHEN empty THEN it crashes',
      '### Expected Behavior (Correct)',
      '2.1 WHEN empty THEN it SHALL give 0',
      '### Unchanged Behavior (Regression Prevention)',
      '3.1 WHEN full THEN it SHALL CONTINUE TO add',
    );
    expect(obligationsOf(spec).map(({ source_id }) => source_id)).toEqual(['2.1', '3.1']);
  });

  test('leaves a numbered SHALL line apart from a condition that it cannot read', () => {
    const criteria = ['1. WHILE 空の場合 0を表示する', '2. THE Cart SHALL 合計する'];
    expect(summaryOf(requirement('要件 1', '#### 受入基準', ...criteria))).toHaveLength(2);
  });

  test('takes the bullets after the story of a requirement that has an id', () => {
    expect(summaryOf(requirement('REQ-1: Totals', '', '- It SHALL add', '- It SHALL round'))).toEqual([
      'REQ-1.1: It SHALL add',
      'REQ-1.2: It SHALL round',
    ]);
  });

  test.each(['Carts MUST total.', '**Description:**\nAdd the lines.'])(
    "keeps a numbered requirement's own statement, %j, beside its criteria",
    (statement) => {
      const spec = lines('### FR-1: Totals', statement, '', '**Acceptance Criteria:**', '- Empty is 0');
      expect(summaryOf(spec)).toEqual(['FR-1: Totals', 'FR-1.1: Empty is 0']);
    },
  );
});

describe('OpenSpec', () => {
  const totals = lines(
    '### Requirement: Cart totals',
    'It SHALL add.',
    '#### Scenario: Empty',
    '- **WHEN** empty',
    '- **THEN** 0',
  );

  test('gives one obligation a requirement, with its body and scenarios', () => {
    const [obligation, ...others] = obligationsOf(`## ADDED Requirements\n${totals}`);
    expect(others).toEqual([]);
    expect(obligation).toMatchObject({
      source_id: null,
      title: 'Cart totals',
      notes: 'It SHALL add.',
      scenarios: [{ title: 'Empty', text: '- WHEN empty\n- THEN 0', line: 4 }],
      generated_from: { line: 2, heading: 'Cart totals' },
    });
    expect(citableHeading(obligation)).toBe('Cart totals');
  });

  test('marks removed requirements, and takes nothing from renames, "None" or code', () => {
    const spec = lines(
      '## REMOVED Requirements',
      '### Requirement: Coupons',
      '**Reason**: unused',
      '## RENAMED Requirements',
      '- FROM: `### Requirement: Basket`',
      '- TO: `### Requirement: Cart`',
      '## MODIFIED Requirements',
      '- None so far',
      '```',
      '### Requirement: Look-alike',
      '```',
    );
    expect(obligationsOf(spec).map(({ title, kind }) => [title, kind])).toEqual([['Coupons', 'remove']]);
  });

  test('keeps an id when the change is archived, and not when the body or a scenario is reworded', () => {
    const ids = idsOf(`## ADDED Requirements\n${totals}`);
    expect(idsOf(`# cart\n## Purpose\nCarts.\n## Requirements\n${totals}`)).toEqual(ids);
    expect(idsOf(totals.replace('add', 'subtract'))).not.toEqual(ids);
    expect(idsOf(totals.replace('** 0', '** 1'))).not.toEqual(ids);
  });

  test('reads the headings of a delta that lack the word "Requirement", but not its notes', () => {
    const spec = lines(
      '## ADDED Requirements',
      '### REQ-4: Totals',
      'It SHALL add.',
      '#### EX-1: Empty',
      '- GIVEN no lines',
      '### Rounding',
      'Halves go up.',
      '### Notes',
      'Ask finance.',
    );
    expect(summaryOf(spec)).toEqual(['REQ-4: Totals', 'Rounding']);
  });

  test('reads a delta in Chinese, with its removals and without its renames', () => {
    const spec = lines(
      '## 新增需求',
      '### 需求项：总价',
      '系统必须求和。',
      '## 移除需求',
      '### 需求：优惠券',
      '## 重命名需求',
      '- FROM: 篮子',
    );
    expect(obligationsOf(spec).map(({ title, kind }) => [title, kind])).toEqual([
      ['总价', undefined],
      ['优惠券', 'remove'],
    ]);
  });

  test('reads a plain list under "Added requirements", and names one that stands beside headed requirements', () => {
    const list = lines('## Added requirements', '- Tax shows');
    expect(summaryOf(list)).toEqual(['Tax shows']);
    expect(codesOf(list + totals)).toEqual(['SPEC_TEXT_NOT_CAPTURED']);
  });

  test('keeps a requirement when the next is headed a level too deep', () => {
    const deeper = totals.replace('### Requirement: Cart totals', '#### Requirement: Tax');
    expect(
      obligationsOf(totals + deeper).map(({ title, notes, scenarios }) => [title, notes, scenarios?.length]),
    ).toEqual([
      ['Cart totals', 'It SHALL add.', 1],
      ['Tax', 'It SHALL add.', 1],
    ]);
  });

  test('attaches a scenario headed at the wrong level', () => {
    expect(obligationsOf(totals.replace('####', '###'))[0].scenarios).toHaveLength(1);
  });

  test.each(['Examples', 'Notes', 'Images (deferred)', 'Success criteria editor', 'Reserved'])(
    'reads one called %j',
    (name) => {
      expect(summaryOf(totals.replace('Cart totals', name))).toEqual([name]);
    },
  );
});

describe('criteria', () => {
  test.each([
    '## Acceptance Criteria',
    '## 7\\. ✅ ACCEPTANCE CRITERIA',
    '##Definition of Done',
    '## Acceptance gate',
    '## Требования к корзине',
    '## المتطلبات الوظيفية',
    '\\#\\# Success metrics',
    '## 五、验收标准',
    '## Erfolgs-Kriterien',
    '## Critères de succès',
    '## Completion checklist',
    '## Non-functional',
    '## Rejected payments\n### Acceptance criteria',
    '## Excluded paths\n### Requirements',
    "## Critères d'acceptation",
    '## Критерии приёмки',
    '**Success Criteria**:',
    'Acceptance criteria:',
    'Acceptance Criteria\n',
    'Requirements\n---',
    '<details>\n<summary>Acceptance criteria</summary>',
  ])('finds the list under %j', (heading) => {
    expect(summaryOf(`# Shop\n\n- An aim\n\n${heading}\n- Lines add\n- Totals round\n\n## Risks\n- Delay\n`)).toEqual([
      'Lines add',
      'Totals round',
    ]);
  });

  test.each([
    '- [ ] #1 Lines add\n- [x] #2 Totals round',
    '✅ Lines add\n✅ Totals round',
    '- [✅] Lines add\n- [ ] Totals round\n- None for this phase',
    '- Lines add\n- Totals round\n**Status**: done',
    '### Before the fix\n- It crashes\n### After\n- Lines add\n- Totals round',
    '- Lines add\n- Totals round\n\n**Test plan:**\n- Run it\n### Tasks\n- [ ] Write it\n### Risks\n- Delay',
    '• Lines add\n• Totals round',
    '（1）Lines add\n（2）Totals round',
    '      - Lines add\n      - Totals round',
    'Done when:\n\n1) Lines add\n2) Totals round',
    '### Dependencies\n- Lines add\n### Edge cases\n- Totals round\n### Notes\n- Ask first',
    '| # | Status | Criterion |\n|-|-|-|\n| 1 | Waiting for review | Lines add |\n| 2 | ✅ | Totals round |',
    '| A | B |\n|-|-|\n| x | Lines add |\n| y | Totals round |',
    '- Lines add\n- Totals round\n\n| Code | Meaning |\n|-|-|\n| 1 | Failure |',
  ])('reads items written as %j', (body) => {
    expect(summaryOf(`## Acceptance Criteria\n\n${body}\n`)).toEqual(['Lines add', 'Totals round']);
  });

  test('ends a bold title at the next one, unless that only groups its criteria', () => {
    const grouped = lines('**Acceptance Criteria**', '**Carts**', '- Lines add', '**Tax:**', '- Totals round');
    expect(summaryOf(grouped)).toEqual(['Lines add', 'Totals round']);
    expect(summaryOf(lines('**Acceptance Criteria:**', '- Lines add', '**Touches:**', '- cart.ts'))).toEqual([
      'Lines add',
    ]);
  });

  test('follows a bold title through groups that each have a lead-in', () => {
    const spec = lines('**Acceptance Criteria:**', '', 'Server:', '- Lines add', '', 'Page:', '- Totals round');
    expect(summaryOf(spec)).toEqual(['Lines add', 'Totals round']);
  });

  test('reads a criterion on the line of its title, unless it only points elsewhere', () => {
    const spec = lines(
      '## Cart',
      '**Done when:** Lines add',
      '',
      '- **Acceptance**: Totals round',
      '- **Acceptance**: see the wiki',
    );
    expect(summaryOf(spec)).toEqual(['Lines add', 'Totals round']);
  });

  test('makes one obligation of a heading over a description or a fenced scenario', () => {
    const topics = lines('### Search', 'Finds by name.', '### Empty', '```', 'Given none', '```', '### Tax', 'None.');
    expect(obligationsOf(`## Requirements\n${topics}`)).toMatchObject([
      { title: 'Search', notes: 'Finds by name.', generation_confidence: 'medium' },
      { title: 'Empty', notes: 'Given none' },
    ]);
    expect(summaryOf(lines('# Acceptance criteria', '- Lines add', '## About', 'We sell tea.'))).toEqual(['Lines add']);
  });

  test('reads a table of requirements, whatever its columns are called', () => {
    expect(summaryOf(lines('## Requirements', '| Area | Need |', '|-|-|', '| Cart | Lines add |'))).toEqual([
      'Lines add',
    ]);
  });

  test('reads criteria nested under an item that names them', () => {
    expect(summaryOf(lines('## Work', '- Owner: shop', '- **Acceptance criteria**:', '  - Lines add'))).toEqual([
      'Lines add',
    ]);
  });

  test('makes one obligation of GIVEN, WHEN and THEN bullets', () => {
    const spec = lines(
      '## Acceptance Criteria',
      '- **GIVEN** a',
      '- **WHEN** b',
      '- **THEN** c',
      '- **AND** d',
      '- Logs it',
    );
    expect(summaryOf(spec)).toEqual(['GIVEN a WHEN b THEN c AND d', 'Logs it']);
  });

  test('keeps a criterion that has no id among those that have one', () => {
    expect(summaryOf(lines('## Acceptance Criteria', '- AC-1: A', '- AC-2: B', '- Tax shows'))).toHaveLength(3);
  });

  test('keeps the list that ends a scenario with it, and a scenario that stands beside a list', () => {
    const spec = lines('## Acceptance Criteria', '- Lines add', '', '**Given** a cart', '**Then** it shows:', '- tax');
    expect(obligationsOf(spec).map(({ title, notes }) => [title, notes])).toEqual([
      ['Lines add', undefined],
      ['Given a cart Then it shows:', '- tax'],
    ]);
  });

  test('makes one obligation of a headed scenario, whatever stands before its steps', () => {
    const spec = lines('## Acceptance Criteria', '### AC-1: Empty', '- Covers: totals', '- Given none', '- Then 0');
    expect(summaryOf(spec)).toEqual(['AC-1: Empty']);
  });

  test.each([
    ['Given no lines, then it shows 0.\n\nGiven a line, then it adds.', 'high'],
    ['Carts MUST add.\n\nTotals MUST round.', 'high'],
    ['Carts matter. They must add.\n\nTotals must round.', 'medium'],
  ])('rates the paragraphs %j as %s', (body, confidence) => {
    const found = obligationsOf(`## Requirements\n\n${body}`);
    expect(found.map(({ generation_confidence }) => generation_confidence)).toEqual([confidence, confidence]);
  });

  test('offers fenced Gherkin only when the spec has nothing else', () => {
    const fenced = lines('## Acceptance Criteria', '```gherkin', 'Scenario: Empty', '  Given none', '  Then 0', '```');
    expect(obligationsOf(fenced)).toMatchObject([
      { title: 'Empty', notes: 'Given none\nThen 0', generated_from: { line: 3 }, generation_confidence: 'medium' },
    ]);
    expect(summaryOf(fenced.replace('Scenario: Empty', ''))).toEqual(['Given none Then 0']);
    expect(summaryOf(`${fenced}- Lines add`)).toEqual(['Lines add']);
  });

  test('trusts a plain list of requirements, and lets a test cite each by its own words', () => {
    const spec = lines(
      '# Sums',
      '## Requirements',
      '- `add` must return the sum.',
      '- `sub` must return the difference.',
    );
    expect(obligationsOf(spec).map((found) => [found.generation_confidence, citableHeading(found)])).toEqual([
      ['high', '`add` must return the sum.'],
      ['high', '`sub` must return the difference.'],
    ]);
    expect(codesOf(spec)).toEqual([]);
  });
});

describe('design documents', () => {
  const kinds = (spec: string) => obligationsOf(spec).map(({ category, title }) => `${category} ${title}`);

  test('turns components, endpoints, steps and success criteria into generic categories (surety MAN-03)', () => {
    const spec = lines(
      '# Radar',
      '### Component: `Radar.tsx`',
      '#### 1. Props',
      '### Pure Function: `deriveRisk`',
      '### 2.1 `POST /risks/{id}`',
      '## Migration Steps',
      '1. Add `risks.sql`',
      '2. Tell everyone',
      '## Success Criteria',
      '| ID | Criterion |\n|-|-|\n| SC-1 | Risks show |',
    );
    expect(kinds(spec)).toEqual([
      'artifact Component: `Radar.tsx`',
      'artifact Pure Function: `deriveRisk`',
      'endpoint `POST /risks/{id}`',
      'workflow Add `risks.sql`',
      'verification Risks show',
    ]);
  });

  test('takes a component that has no number, and not the heading that gathers it', () => {
    expect(kinds(lines('# Plan', '## Components', '### Frontend Components', '#### Basket Component'))).toEqual([
      'artifact Basket Component',
    ]);
  });

  test.each([
    ['## Key changes\n### 1. Add the table', ['workflow Add the table']],
    ['## 计划\n### 第一阶段：存储\n### 2단계: 화면', ['workflow 存储', 'workflow 화면']],
    ['## Proposed changes\n### Store\n#### [NEW] cart.sql', ['workflow [NEW] cart.sql']],
    ['## API\n### Add a line\n`POST /lines`\n### Errors\nAs usual.', ['endpoint Add a line']],
    ['## Verification plan\n### By hand\n- Open a cart', ['verification Open a cart']],
  ])('reads %j', (body, expected) => {
    expect(kinds(`# Plan\n${body}`)).toEqual(expected);
  });

  test('takes plain headings for components and changes only in a plan that has no criteria', () => {
    const spec = lines(
      '# Plan',
      '## Components and Interfaces',
      '### Backend',
      '#### Till',
      '##### Fields',
      '### External dependencies',
      '## Proposed changes',
      '### Round once',
    );
    expect(kinds(spec)).toEqual(['artifact Till', 'workflow Round once']);
    expect(kinds(`${spec}## Acceptance criteria\n- Lines add`)).toEqual(['behavior Lines add']);
  });

  test('takes the finest steps, and none from rejected options or status recaps', () => {
    const spec = lines(
      '# Plan',
      '## Option 2: Rewrite',
      '### Step 1: Delete it all',
      '## Work',
      '### Phase 1: Store',
      '#### 1a. Add the table',
      '### Phase 2: Tests ✅ COMPLETED',
      '## Where we are',
      '### Phase 1: Store',
    );
    expect(kinds(spec)).toEqual(['workflow Add the table', 'workflow Tests']);
    expect(obligationsOf(spec).map(citableHeading)).toEqual(['Add the table', null]);
  });
});
