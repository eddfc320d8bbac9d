import { vi } from 'vitest';
import { KITS } from '../../bench/catch/table.ts';
import { playRows, SAMPLE } from './catch.ts';

vi.setConfig({ maxConcurrency: 2 });
for (const kit of KITS.filter(({ name }) => name !== 'javascript')) playRows(kit, SAMPLE);
