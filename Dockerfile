# The image of `hag serve`. docs/reference/server.md says how to run it.
FROM debian:12 AS build
WORKDIR /src
COPY . .
RUN ./dev build && cmake --install build --prefix /opt/hag --component program
# The packages of the libraries that the program loads.
RUN ldd /opt/hag/bin/* | grep -o '/\S*\.so\S*' | sed 's|.*/|*/|' | sort -u \
    | xargs dpkg-query --search | cut -d: -f1 | sort -u > /packages.txt

FROM debian:12-slim
COPY --from=build /packages.txt /
RUN apt-get update \
    && xargs apt-get install --yes --no-install-recommends \
       chromium-headless-shell fonts-dejavu-core ca-certificates tzdata tini < /packages.txt \
    && rm -rf /var/lib/apt/lists/* /packages.txt \
    && useradd --create-home hag
COPY --from=build /opt/hag/bin /usr/local/bin
USER hag
WORKDIR /home/hag
EXPOSE 3000
# tini reaps the browsers of jobs that were killed.
ENTRYPOINT ["tini", "--", "hag"]
CMD ["serve", "--host", "0.0.0.0"]
