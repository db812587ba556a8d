# Given $home, sets $java, and $archive: where the class-data-sharing archive for this Java and these jars belongs.

if ! java=$(command -v "${JAVA_HOME:+$JAVA_HOME/bin/}java"); then
  echo "Cannot find Java ${JAVA_HOME:+in JAVA_HOME ($JAVA_HOME) }to run Headwater." \
    "Install Java 17 or newer, and put it on the PATH or point JAVA_HOME at it." >&2
  exit 1
fi

# A reproducible build gives every jar the same date, so the JVM's own check by date and size can miss a change.
archive=$({ LC_ALL=C TZ=UTC ls -lLn "$java" "$home"/lib/*.jar && cksum "$home"/lib/headwater-*.jar; } | cksum)
archive=$home/cache/${archive%% *}.jsa
