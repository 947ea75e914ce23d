# Turns a note list such as prelude.txt into the text that csvmidi reads.

function key_of(name,    accidental) {
    if (name !~ /^[A-G][#b]?[0-8]$/) {
        print FILENAME ":" FNR ": '" name "' is not a note" > "/dev/stderr"
        failed = 1
        exit 1
    }
    accidental = (name ~ /#/) - (name ~ /b/)
    return 12 * (substr(name, length(name)) + 1) + index("C D EF G A B", substr(name, 1, 1)) - 1 + accidental
}

function add(tick, event) {
    events[tick] = events[tick] "1, " tick ", " event "\n"
    if (tick > last)
        last = tick
}

# A held note is played a little stronger than the figure around it.
function play(note, velocity,    part, held) {
    held = split(note, part, ":") > 1
    add(now, "Note_on_c, 0, " key_of(part[1]) ", " (held ? velocity + 6 : velocity))
    add(now + (held ? part[2] : 1) * SIXTEENTH, "Note_off_c, 0, " key_of(part[1]) ", 0")
}

BEGIN {
    SIXTEENTH = 120
    now = 0
}

/^#/ || NF == 0 { next }

{
    add(now, "Tempo, " int(60e6 / $2))
    if ($4 != "keep")
        add(now, "Control_c, 0, 64, 0")
    # The pedal goes down again once the dampers have stopped the old harmony.
    if ($4 == "change")
        add(now + 1.5 * SIXTEENTH, "Control_c, 0, 64, 127")
    for (word = 5; word <= NF; word++) {
        n_notes = $word == "-" ? 0 : split($word, chord, "+")
        for (i = 1; i <= n_notes; i++)
            play(chord[i], $3)
        now += SIXTEENTH
    }
}

END {
    if (failed)
        exit 1
    print "0, 0, Header, 0, 1, " 4 * SIXTEENTH
    print "1, 0, Start_track"
    for (tick = 0; tick <= last; tick++)
        if (tick in events)
            printf "%s", events[tick]
    print "1, " last ", End_track"
    print "0, 0, End_of_file"
}
