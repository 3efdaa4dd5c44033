# By default a worker waits 50 ms for a batch of 125.
pipeline.batch.delay: 1
# One worker keeps the order.
pipeline.workers: 1
log.level: warn
