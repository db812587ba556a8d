package io.headwater.rules.sql;

import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Random expressions over the columns of {@link LikePostgresTest}. */
final class RandomSql {
    private static final Pattern HOLE = Pattern.compile("#([a-zA-Z])");

    /** By kind: integer, numeric, float, text, boolean, date, timestamp, timestamptz, interval and JSON. */
    private static final Map<Character, String> COLUMNS = Map.of(
            'i',
            "s; i; l",
            'n',
            "price; num",
            'f',
            "r; f",
            't',
            "v; t; c::text",
            'b',
            "b",
            'd',
            "d",
            's',
            "ts; ms",
            'z',
            "tz",
            'v',
            "(ts - ms)",
            'j',
            "j");

    private static final Map<Character, String> LITERALS = Map.of(
            'i', "0; 1; 2; 3; (-1); (-2); 7; 100; 2147483647; 9000000000",
            'n', "0.0; 1.19; 0.001; (-2.5); 1e3; 12345678901234567890.5; 3",
            'f', "1.5::float8; 0.1::real; 2; 0.25",
            't', "''; 'a'; ' '; 'b c'; 'É'; '12'; ','",
            'd', "date '2024-02-29'; '1999-12-31'::date",
            's', "timestamp '2024-01-31 12:00:00.5'",
            'z', "timestamptz '2024-03-31 02:30+02'",
            'v',
                    "interval '1 month'; interval '36 hours'; interval '-1 year 2 days 00:00:01.000001'; interval '3' day");

    /** A capital hole may be a literal. PostgreSQL skips parts that constants decide, so each form has a column. */
    private static final Map<Character, String> FORMS = Map.of(
            'i', """
                #i + #I; #I - #i; #i * #I; #i / #I; #i % #I; -#i; abs(#i); #i + #I * #I - #I; length(#t); octet_length(#t); strpos(#t, #T);
                position(#T in #t); ascii(#t); #n::int; #f::bigint; #t::integer; #i::smallint; #b::int; #d - #D; mod(#i, #I);
                json_array_length(#j); length(c)""",
            'n', """
                #n + #N; #N - #n; #n * #N; #n / #N; #N / #n; #n % #N; #i * 1.19; #n + #I; -#n; abs(#n); round(#n); round(#n, 1); round(#n, -1);
                trunc(#n, 2); ceil(#n); floor(#n); sign(#n); div(#n, #N); #i::numeric; #n::numeric(8,3); #f::numeric; #t::numeric;
                extract(year from #d); extract(dow from #s); extract(week from #z); extract(second from #s); extract(epoch from #s);
                extract(epoch from #v); extract(day from #v); extract(hour from #v); extract(quarter from #d); extract(doy from #d);
                extract(milliseconds from #z); extract(epoch from #d); extract(minute from #s::time)""",
            'f',
                    "#f + #F; #f * #F; #F - #f; #f / #F; #f + #N; -#f; abs(#f); round(#f); floor(#f); #n::float8; #i::real; #f::real; sqrt(#f); #t::float8; date_part('second', #s)",
            't', """
                upper(#t); lower(#t); initcap(#t); trim(#t); ltrim(#t, 'a '); trim(trailing 'c' from #t); #t || #T; #t || #I; #t || #i + 1; c || #T;
                concat(#t, #n, #b, c); concat_ws('-', #t, #d); substring(#t from 2 for 3); substr(#t, (#i % 5)::int); substr(#t, (#i % 4)::int, (#i % 3)::int);
                left(#t, (#i % 4)::int); right(#t, (#i % 4)::int); replace(#t, #T, #T); translate(#t, 'ab1', 'X😀'); lpad(#t, (#i % 9)::int, 'xy'); rpad(#t, 6);
                split_part(#t, #T, (#i % 3)::int); reverse(#t); repeat(#t, (#i % 3)::int); md5(#t); #t::varchar(3); #t::char(4) || 'x'; #n::text; #f::text; #s::text; #z::text;
                #v::text; #b::text; regexp_replace(#t, '[a-c]+', '<\\&>', 'g'); regexp_replace(#t, '(\\d)(\\d)', '\\2\\1'); substring(#t from '[0-9]+');
                regexp_substr(#t, 'a.'); to_char(#s, 'YYYY-MM-DD"T"HH24:MI:SS.US'); to_char(#d, 'Dy DD Mon IYYY/IW Q'); #j ->> 'a'; #j ->> -1;
                #j -> 'a' ->> 0; #j #>> '{a,1}'; #j ->> 'b' || #T; json_typeof(#j); json_extract_path_text(#j, 'b'); u::text; #s::time(1)::text""",
            'b', """
                #b and #b; #b or #b; not #b; #b or #b and not #b; #i < #I; #n >= #N; #i = #N; #f > #F; #f <= #N; #t = #T; #t < #T; c = 'ab '; c = v; c = t;
                #d <= #S; #s > #Z; #d = '2024-02-29'; #v > #V; #n is null; #t is not null; #b is true; #b is not false; #i is distinct from #I;
                #t is not distinct from #T; #i between #I and #I; #n not between 0 and #N; #i in (1, 2, 100); #t not in ('a', 'abc', null);
                #n in (0, 1.50, price); #t like 'a%'; #t like '%b_c%'; #t not ilike '%É%'; #t like #T || '%'; #t like '%!%%' escape '!'; c like 'ab';
                #t ~ '^[0-9]+$'; #t ~* 'B|c'; #t !~ '\\s'; starts_with(#t, #T); #j ->> 'b' = 'x' and #b; u > '80000000-0000-0000-0000-000000000000'; #t::boolean""",
            'd',
                    "#d + (#i % 999)::int; #d - 30; #s::date; #z::date; make_date(2024, (#i % 14)::int, 30); to_date(to_char(#d, 'DD.MM.YYYY'), 'DD.MM.YYYY'); #d::text::date",
            's',
                    "#s + #V; #s - #V; #d + #V; date_trunc('month', #s); date_trunc('week', #s); date_trunc('quarter', #s); #s::timestamp(0); #d::timestamp; #z at time zone 'Asia/Tokyo'; #s::text::timestamp",
            'z',
                    "#z + #V; #s::timestamptz; #s at time zone 'Europe/Berlin'; date_trunc('hour', #z); to_timestamp(#i % 1000000000); #z::text::timestamptz",
            'v', "#s - #S; #z - #Z; #v + #V; -#v; #v * 2",
            'j',
                    "#j -> 'a'; #j -> 1; #j #> '{a}'; to_json(#t); to_json(#n); to_json(#s); json_build_object('a', #j, 'b', #t)");

    private static final String ANY =
            "coalesce(#x, #X); case when #b then #x else #X end; case #i when 1 then #x when 2 then #X end";
    private static final String ORDERED = "nullif(#x, #X); greatest(#x, #X); least(#x, #X, #X)";

    private final Random random;

    RandomSql(long seed) {
        random = new Random(seed);
    }

    String next() {
        return expression("iinnnfttttbbbbdsz".charAt(random.nextInt(17)), 1 + random.nextInt(3));
    }

    private String expression(char kind, int depth) {
        if (depth == 0) {
            return pick(COLUMNS.get(kind));
        }
        String form = random.nextInt(7) > 0
                ? pick(FORMS.get(kind))
                : pick(kind == 'j' ? ANY : ANY + ";" + ORDERED)
                        .replace("#x", "#" + kind)
                        .replace("#X", "#" + Character.toUpperCase(kind));
        return "("
                + HOLE.matcher(form)
                        .replaceAll(hole ->
                                Matcher.quoteReplacement(fill(hole.group(1).charAt(0), depth))) + ")";
    }

    private String fill(char hole, int depth) {
        char kind = Character.toLowerCase(hole);
        return hole != kind && LITERALS.containsKey(kind) && random.nextBoolean()
                ? pick(LITERALS.get(kind))
                : expression(kind, random.nextInt(depth));
    }

    private String pick(String choices) {
        String[] all = choices.split(";", -1);
        return all[random.nextInt(all.length)].strip();
    }
}
