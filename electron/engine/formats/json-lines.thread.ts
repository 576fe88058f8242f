import { serveJobs } from './in-threads.ts';
import { spellOut } from './tables/json-lines.ts';

serveJobs(spellOut);
