# Tailmark alone, for `measure`, and for `generate` beside a shipper that something else starts. It holds no Java.
ARG NODE_IMAGE=node:26-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /opt/tailmark
COPY package.json package-lock.json tsconfig.json ./
RUN npm ci --include=dev --ignore-scripts --no-audit --no-fund
COPY src src
RUN npm run build && npm prune --omit=dev --ignore-scripts --no-audit --no-fund && rm -r src

FROM ${NODE_IMAGE}
COPY --from=build /opt/tailmark /opt/tailmark
COPY scenarios /opt/tailmark/scenarios
RUN mkdir /work && chown 1000:1000 /work
USER 1000:1000
WORKDIR /work
ENTRYPOINT ["node", "/opt/tailmark/dist/cli/main.js"]
CMD ["--help"]
