FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY . .
# `npm ci` also builds dist/.
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
ENV NODE_ENV=production
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY --from=build /app/examples examples
USER node
ENTRYPOINT ["node", "/app/dist/tranche.js"]
CMD ["--help"]
