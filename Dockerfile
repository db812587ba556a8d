# This image has not been built or run: the project is tested without a Docker engine.

FROM node:22-bookworm-slim AS node

FROM maven:3.9-eclipse-temurin-17 AS build
COPY --from=node /usr/local/bin/node /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/npm /usr/local/lib/node_modules/npm
RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm \
    && ln -s ../lib/node_modules/npm/bin/npx-cli.js /usr/local/bin/npx
WORKDIR /source
COPY . .
# The class-data archive fits only the JVM and the folder that it was made with.
RUN --mount=type=cache,target=/root/.m2 --mount=type=cache,target=/root/.npm \
    scripts/build && rm -rf app/target/headwater/cache

FROM eclipse-temurin:17-jre
COPY --from=build /source/app/target/headwater /opt/headwater
RUN /opt/headwater/libexec/share-classes \
    && useradd --uid 10001 --create-home --home-dir /var/lib/headwater headwater
ENV PATH=/opt/headwater/bin:$PATH
USER 10001
WORKDIR /var/lib/headwater
EXPOSE 8080
ENTRYPOINT ["headwater"]
CMD ["run", "/etc/headwater/pipeline.yaml"]
