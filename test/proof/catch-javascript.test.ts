import { vi } from 'vitest';
import { javascript } from '../../bench/catch/kits/script.ts';
import { playRows } from './catch.ts';

vi.setConfig({ maxConcurrency: 2 });
playRows(javascript);
