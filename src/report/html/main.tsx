import { render } from 'preact';
import { Report } from './report.tsx';

const data = JSON.parse(document.getElementById('data')?.textContent ?? '');
const root = document.getElementById('root') as HTMLElement;
// What was written for readers without scripts gives way to a page that filters and opens obligations.
root.replaceChildren();
render(<Report {...data} />, root);
