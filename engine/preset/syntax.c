#include "engine/preset/syntax.h"

#include <string.h>

TwMark tw_source_mark(const TwSource *source, yaml_mark_t position, const char *path)
{
    TwMark mark = source->mark;
    mark.path = path;
    if (source->is_file) {
        mark.line = (int)position.line + 1;
        mark.column = (int)position.column + 1;
    }
    return mark;
}

static bool start_parser(TwReader *reader, const TwSource *source, yaml_parser_t *parser)
{
    if (!yaml_parser_initialize(parser)) {
        reader->out_of_memory = true;
        return false;
    }
    yaml_parser_set_input_string(parser, (const unsigned char *)source->text, source->n_bytes);
    return true;
}

static int nesting_change(yaml_token_type_t type)
{
    switch (type) {
    case YAML_BLOCK_SEQUENCE_START_TOKEN:
    case YAML_BLOCK_MAPPING_START_TOKEN:
    case YAML_FLOW_SEQUENCE_START_TOKEN:
    case YAML_FLOW_MAPPING_START_TOKEN:
        return 1;
    case YAML_BLOCK_END_TOKEN:
    case YAML_FLOW_SEQUENCE_END_TOKEN:
    case YAML_FLOW_MAPPING_END_TOKEN:
        return -1;
    default:
        return 0;
    }
}

// libyaml takes quadratic time over nesting, anchors and directives, so they are counted before it loads
// them. Errors of syntax are left for the loader to find.
static bool check_limits(TwReader *reader, const TwSource *source)
{
    yaml_parser_t parser;
    if (!start_parser(reader, source, &parser))
        return false;
    int depth = 0;
    int anchors = 0;
    TwMark mark = source->mark;
    yaml_token_t token;
    while (depth >= 0 && depth <= TW_MAX_NESTING && anchors <= TW_MAX_ANCHORS &&
           yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN) {
        depth += nesting_change(token.type);
        anchors += token.type == YAML_ANCHOR_TOKEN || token.type == YAML_TAG_DIRECTIVE_TOKEN;
        mark = tw_source_mark(source, token.start_mark, mark.path);
        yaml_token_delete(&token);
    }
    yaml_parser_delete(&parser);
    if (depth > TW_MAX_NESTING)
        return TW_REJECT(reader, mark, "nested too deeply; at most %d levels are allowed", TW_MAX_NESTING);
    if (anchors > TW_MAX_ANCHORS)
        return TW_REJECT(reader, mark, "too many anchors; at most %d are allowed", TW_MAX_ANCHORS);
    return true;
}

static yaml_mark_t position_of_byte(const TwSource *source, const yaml_parser_t *parser, size_t offset)
{
    const bool wide = parser->encoding == YAML_UTF16LE_ENCODING || parser->encoding == YAML_UTF16BE_ENCODING;
    const size_t low_byte = parser->encoding == YAML_UTF16BE_ENCODING;
    yaml_mark_t position = {0};
    for (size_t i = low_byte; i < offset && i < source->n_bytes; i += wide ? 2 : 1) {
        position.column += wide || ((unsigned char)source->text[i] & 0xC0) != 0x80;
        if (source->text[i] == '\n')
            position = (yaml_mark_t){.line = position.line + 1};
    }
    return position;
}

// What the user should look for, where libyaml's own words would not say.
static TwText likely_cause(const TwSource *source, const yaml_parser_t *parser)
{
    TwText cause = {0};
    const int next = parser->error == YAML_SCANNER_ERROR && parser->unread > 0 ? *parser->buffer.pointer : 0;
    const char *space = memmem(source->text, source->n_bytes, TW_NO_BREAK_SPACE, strlen(TW_NO_BREAK_SPACE));
    const size_t line = space ? position_of_byte(source, parser, (size_t)(space - source->text)).line : 0;
    if (next == '\t')
        tw_text_add(&cause, "; a tab is not allowed here, so indent with spaces");
    else if (next == '`')
        tw_text_add(&cause, "; remove the Markdown backticks, or put the text in quotes");
    else if (strstr(parser->problem, "Unicode character escape"))
        tw_text_add(&cause, "; write the character itself, as YAML has no surrogate pairs");
    else if (space && line <= parser->problem_mark.line)
        tw_text_add(&cause, "; line %zu has a no-break space, which YAML does not take for a space",
                    line + 1);
    return cause;
}

static bool reject_syntax(TwReader *reader, const TwSource *source, const yaml_parser_t *parser)
{
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) {
        reader->out_of_memory = true;
        return false;
    }
    const char *path = source->mark.path;
    if (parser->error == YAML_READER_ERROR && source->n_bytes >= 4 && memcmp(source->text, "MThd", 4) == 0)
        return TW_REJECT(reader, source->mark, "this is a MIDI file, where a preset is expected");
    if (parser->error == YAML_READER_ERROR)
        return TW_REJECT(
            reader, tw_source_mark(source, position_of_byte(source, parser, parser->problem_offset), path),
            "not text in a known encoding (%s); save it as UTF-8", parser->problem);
    const TwMark mark = tw_source_mark(source, parser->problem_mark, path);
    TwText context = {0};
    if (parser->context && parser->error == YAML_COMPOSER_ERROR)
        tw_text_add(&context, " (%s)", parser->context);
    else if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        tw_text_add(&context, " %s that starts on line %zu", parser->context, parser->context_mark.line + 1);
    return TW_REJECT(reader, mark, "not valid YAML: %s%s%s", parser->problem, context.chars,
                     likely_cause(source, parser).chars);
}

// A last line of `---` is harmless; a second preset after it would be lost.
static bool check_nothing_follows(TwReader *reader, const TwSource *source, yaml_parser_t *parser)
{
    for (;;) {
        yaml_document_t next;
        if (!yaml_parser_load(parser, &next))
            return reject_syntax(reader, source, parser);
        const yaml_node_t *root = yaml_document_get_root_node(&next);
        const bool ended = !root;
        const bool empty = ended || (root->type == YAML_SCALAR_NODE && root->data.scalar.length == 0);
        const TwMark mark = tw_source_mark(source, next.start_mark, source->mark.path);
        yaml_document_delete(&next);
        if (!empty)
            return TW_REJECT(reader, mark, "a second YAML document starts here; a file holds one preset");
        if (ended)
            return true;
    }
}

bool tw_load_document(TwReader *reader, const TwSource *source, yaml_document_t *document)
{
    if (source->n_bytes > TW_MAX_PRESET_BYTES)
        return TW_REJECT(reader, source->mark, "too large for a preset; at most %d bytes are allowed",
                         TW_MAX_PRESET_BYTES);
    yaml_parser_t parser;
    if (!check_limits(reader, source) || !start_parser(reader, source, &parser))
        return false;
    bool loaded = yaml_parser_load(&parser, document) || reject_syntax(reader, source, &parser);
    if (loaded && !check_nothing_follows(reader, source, &parser)) {
        yaml_document_delete(document);
        loaded = false;
    }
    yaml_parser_delete(&parser);
    return loaded;
}
