description: An interceptor whose regular expression backtracks.
load:
  files: 1
  lineBytes: 200
  phases:
    - { name: steady, rate: 300, duration: 4s }
pipeline:
  use: flume
  config: agent.conf
vars:
  plant: |
    agent.sources.logs.batchSize = 20
    agent.sources.logs.interceptors = read scrub
    agent.sources.logs.interceptors.scrub.type = search_replace
    agent.sources.logs.interceptors.scrub.searchPattern = .*.*password
    agent.sources.logs.interceptors.scrub.replaceString = ***
