# The server alone, with no graphics. See docs/deploying.md.
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/setup scripts/packages.txt scripts/
RUN scripts/setup build
COPY . .
ARG MESON_OPTIONS=
RUN meson setup build --strip -Ddebug=false -Dtests=disabled -Dviewer=disabled ${MESON_OPTIONS} \
    && meson install -C build --destdir /staged

FROM ${BASE}
COPY scripts/setup scripts/packages.txt /tmp/scripts/
# The link makes /data the default data folder, for `orrery serve` and `orrery ctl` alike.
RUN /tmp/scripts/setup runtime \
    && rm -rf /tmp/scripts /var/lib/apt/lists/* /var/cache/apt/* \
    && useradd --uid 10001 --user-group --no-log-init --home-dir /data --shell /usr/sbin/nologin orrery \
    && install -d -o orrery -g orrery /data \
    && ln -s /data /var/lib/orrery
ENV XDG_STATE_HOME=/var/lib
COPY --from=build /staged/usr/local/bin/ /usr/local/bin/
COPY --from=build /staged/usr/local/share/orrery/ /usr/local/share/orrery/
COPY LICENSE /usr/local/share/doc/orrery/

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 7777 7778
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["orrery", "health"]
STOPSIGNAL SIGTERM
ENTRYPOINT ["orrery", "serve", "--listen", "0.0.0.0:7777", "--http", "0.0.0.0:7778"]
