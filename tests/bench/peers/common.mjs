/** MINSTD, as in the C benchmarks, so that both draw the same scene. */
export function randomStream() {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Of the whole process, so the garbage collector's and the compiler's threads count. */
export function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}
