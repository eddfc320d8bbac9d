import { sha256 } from '@noble/hashes/sha2.js';
import { h, type VNode } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { Report } from './html/report.tsx';
import type { ReportData } from './html/view.ts';

/** A page's bundled code. */
export interface Assets {
  script: string;
  style: string;
}

const hashSource = (text: string) => `'sha256-${btoa(String.fromCharCode(...sha256(new TextEncoder().encode(text))))}'`;

/** Lets a page run its own script and style, and load nothing. */
export const contentPolicy = ({ script, style }: Assets): string =>
  `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(style)}; img-src data:; base-uri 'none'; form-action 'none'`;

interface Content {
  title: string;
  policy: string;
  body?: VNode<ReportData>;
  data?: unknown;
}

/** One file that holds everything. */
export const pageHtml = ({ script, style }: Assets, { title, policy, body, data = null }: Content): string =>
  `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
${renderToString(h('title', null, title))}
<style>${style}</style>
</head>
<body>
<div id="root">${body ? renderToString(body) : ''}</div>
<script id="data" type="application/json">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</body>
</html>
`;

/** The dashboard's view of a feature. Where scripts are forbidden, the verdict, findings and matrix still show. */
export const reportHtml = (assets: Assets, data: ReportData): string =>
  pageHtml(assets, {
    title: `${data.view.row.feature_id} · Surety`,
    policy: contentPolicy(assets),
    body: h(Report, data),
    data,
  });
