FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
# Whole, because npm 10 builds a workspace even with --ignore-scripts.
COPY packages/cache packages/cache
RUN npm ci --ignore-scripts
COPY . .
# The image holds exactly what the npm package does. Next.js's standalone output would leave out server.ts.
RUN npm pack && tar -xzf cho-pho-*.tgz && cp package-lock.json package/
RUN cd package && npm ci --omit=dev --ignore-scripts

FROM node:22-bookworm-slim AS base
COPY --from=build /source/package /opt/cho-pho
RUN install -d -o node -g node -m 700 /secrets
# The command reads .env from its working folder.
WORKDIR /secrets
ENV HOST=0.0.0.0 PORT=3000
EXPOSE 3000
ENTRYPOINT ["node", "/opt/cho-pho/bin/cho-pho.js"]

FROM base AS edge
RUN apt-get update && apt-get install -y --no-install-recommends varnish varnish-modules && rm -rf /var/lib/apt/lists/*
USER node
ENV EDGE=varnish
CMD ["edge"]

FROM base AS origin
# For the lab, whose experiments start servers of their own.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql redis-server \
  && rm -rf /var/lib/apt/lists/* /var/lib/postgresql/*
USER node
CMD ["serve"]
