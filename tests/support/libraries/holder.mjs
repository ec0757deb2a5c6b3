// Takes a lock through a real Node library. Arguments: redis PORT LIBRARY hold|wait.
//
// Prints "waiting" if the lock is refused, and keeps trying. With the lock, hold prints "held" and keeps it until
// standard input ends, while wait prints "acquired". Both then release it.

import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

// The packages are installed outside the source tree, and import does not search NODE_PATH.
const require = createRequire(import.meta.url);

const HOUR_MS = 3_600_000;
const [, port, library, mode] = process.argv.slice(2);
const connection = { host: '127.0.0.1', port: Number(port) };

let silent = true;

function refused() {
  if (silent) console.log('waiting');
  silent = false;
}

/** What the application does under the lock. */
async function work() {
  silent = false;
  console.log(mode === 'hold' ? 'held' : 'acquired');
  if (mode === 'hold') await text(process.stdin);
}

async function redlock() {
  const Redis = require('ioredis');
  const { default: Redlock, ResourceLockedError } = require('redlock');

  const client = new Redis(connection);
  const locks = new Redlock([client]);
  locks.on('error', (error) => (error instanceof ResourceLockedError ? refused() : console.error(error)));
  // Only the taking retries without end: the release of a lock that is gone would never return.
  await locks.using(['locks:account:7'], HOUR_MS, { retryCount: -1 }, work);
  await client.quit();
}

async function bullmq() {
  const { Queue, Worker } = require('bullmq');

  const queue = new Queue('mail', { connection });
  let started = false;
  const ensureJob = async () => {
    const jobs = await queue.getJobCountByTypes('waiting', 'active');
    if (jobs === 0 && !started) await queue.add('welcome', { user: 7 });
  };
  await ensureJob();

  const processJob = () => {
    started = true;
    return work();
  };
  // The holder needs the short interval too: one worker's check for stalled jobs bars all others for that long.
  const worker = new Worker('mail', processJob, { connection, stalledInterval: 100 });
  // It asked for a job and got none, so another worker has it.
  worker.on('drained', refused);
  while (!started) {
    // A holder that finishes normally leaves no job to take over.
    await ensureJob();
    await sleep(50);
  }
  // Closing waits for the job, and renews its lock meanwhile.
  await worker.close();
  await queue.close();
}

await { redlock, bullmq }[library]();
