/** How a job ended. `refused` is `QUEUE_FULL`. */
export type JobOutcome = 'completed' | 'failed' | 'aborted' | 'refused';

/** What `onJob` receives about each job that derives a key or checks a password. */
export interface JobReport {
  /** The public call, such as `verifyPassword`. */
  call: string;
  /** How the job ended. A wrong password is `completed` too. */
  outcome: JobOutcome;
  /** How long it was in the queue. */
  waitMs: number;
  /** How long it ran, which includes starting a worker. */
  runMs: number;
}
