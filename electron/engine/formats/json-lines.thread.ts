import { serveJobs } from '../threads/jobs.ts';
import { spellOut } from './tables/json-lines.ts';

serveJobs(spellOut);
