// Properties that only this library's own objects have. The build shortens them, which an
// application's bundler cannot know to be safe. A name that is missing here merely stays long.
// test/private-names.test.js checks that none is public, or belongs to the platform.
const HASHES = `absorbing append atEnd chain config constants end feed finish holdBack init inKernel
  isExtendable isPossible isRequired isSqueezing isTree kernel lend lengths outputLengths pending
  position prepare spec state stateLength storage stride tooLate unfinished unload window bytes`;

const JOBS = `build cleanUp deal isOptional kind lanes machine module open parameters pieces
  preferred recall rounds scalar seats wantsPagingIn width work`;

const MESSAGES = `deadSeat failure fraction invite isSharingRefused modules outcome plain
  schedule seat wantsProgress whyUnshared`;

const POOL = `addHelper allStarted applySettings arrival begin canShare cancelTimer capacity
  connection cores countWaiting dismiss dismissHelpers dispatch ended enqueue exited exiting fail
  findOwner fitsBudget forgetFailures freeSeats greeting guests hasBegun hasFailed heldKiB helpers hire
  idle isReady isRecruitingDue isResting isRetiring isTerminated job keepAlive kernels
  listener lose loseMember markEnded markExited markStarted modulesFor needsNoMoreHelp
  onFailure onHelperDone onIdleTimeout onLost onMessage onOwnerDone onReport order
  owner passingWorkers post prove queue recalled recallHelpers receive recruit release removeHelper
  report requeue rest result retireAll roster seatsFor send setTimer settings sharedModules
  spareThreads started startFailure stop submit teamOf teams tidy untilEnded unwatch wake whyStartFailed workers
  callbacks port`;

export const PRIVATE_NAMES = [HASHES, JOBS, MESSAGES, POOL].join(' ').split(/\s+/);
