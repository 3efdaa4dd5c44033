/** A test that passed at its second try may have met a real fault, so its first error is shown. */
export default class RetryReporter {
  onTestCaseResult(test) {
    const { state, errors = [] } = test.result();
    if (state !== "passed") return;
    for (const { stack, message } of errors)
      console.warn(`RETRIED ${test.fullName}\n${(stack ?? message).slice(0, 3000)}`);
  }
}
