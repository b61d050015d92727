FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml LICENSE ./
COPY db db
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn --batch-mode --quiet -Dquick -DskipTests package

FROM eclipse-temurin:25-jre-noble
# For health checks against the status page.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin pgbell
COPY --from=build /build/target/pgbell.jar /opt/pgbell/pgbell.jar
# A number, so that Kubernetes can tell that it is not root.
USER 10001
# Commands read pgbell.yml from here: mount yours at /etc/pgbell/pgbell.yml.
WORKDIR /etc/pgbell
ENTRYPOINT ["java", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError", "-jar", "/opt/pgbell/pgbell.jar"]
CMD ["run"]
