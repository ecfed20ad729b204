/* Reading and formatting type tags. Recursion is bounded by TAG_MAX_NESTING. */
#include "vm/move/tag.h"

#include "base/decimal.h"
#include "base/hex.h"

static const struct {
    const char *name;
    uint8_t integer_size;
} primitives[TAG_KIND_COUNT] = {
    [TAG_BOOL] = {"bool", 0}, [TAG_ADDRESS] = {"address", 0}, [TAG_SIGNER] = {"signer", 0},
    [TAG_U8] = {"u8", 1},     [TAG_U16] = {"u16", 2},         [TAG_U32] = {"u32", 4},
    [TAG_U64] = {"u64", 8},   [TAG_U128] = {"u128", 16},      [TAG_U256] = {"u256", 32},
    [TAG_I8] = {"i8", 1},     [TAG_I16] = {"i16", 2},         [TAG_I32] = {"i32", 4},
    [TAG_I64] = {"i64", 8},   [TAG_I128] = {"i128", 16},      [TAG_I256] = {"i256", 32},
};

const char *tag_primitive_name(tag_kind kind) {
    return kind < TAG_KIND_COUNT ? primitives[kind].name : NULL;
}

size_t tag_integer_size(tag_kind kind) {
    return kind < TAG_KIND_COUNT ? primitives[kind].integer_size : 0;
}

/* "<SELF>" and "<SELF>_N" are the names that compilers give to scripts. */
static bool is_script_name(mg_bytes name) {
    const size_t stem = sizeof "<SELF>" - 1;
    if (name.size < stem || memcmp(name.data, "<SELF>", stem) != 0)
        return false;
    for (size_t i = stem + 1; i < name.size; i++)
        if (!is_decimal_digit(name.data[i]))
            return false;
    return name.size == stem || (name.size > stem + 1 && name.data[stem] == '_');
}

static const bool IS_IN_IDENTIFIERS[UINT8_MAX + 1] = {
    ['a' ... 'z'] = true, ['A' ... 'Z'] = true, ['0' ... '9'] = true, ['_'] = true, ['$'] = true};

bool tag_is_identifier(mg_bytes name) {
    if (name.size == 0 || is_decimal_digit(name.data[0]) ||
        (name.size == 1 && !tag_is_letter(name.data[0])))
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (!IS_IN_IDENTIFIERS[name.data[i]])
            return is_script_name(name);
    return true;
}

mg_bytes tag_read_identifier(bcs_reader *in) {
    mg_bytes name = bcs_read_bytes(in);
    if (!tag_is_identifier(name))
        bcs_fail(in, "a name is not a Move identifier");
    return name;
}

static void skip_tag(bcs_reader *in, unsigned nesting_left);

static void skip_struct(bcs_reader *in, unsigned nesting_left) {
    bcs_read_raw(in, MG_ADDRESS_SIZE);
    tag_read_identifier(in);
    tag_read_identifier(in);
    for (size_t count = bcs_read_count(in); count > 0 && !in->problem; count--)
        skip_tag(in, nesting_left);
}

static void skip_function(bcs_reader *in, unsigned nesting_left) {
    for (int list = 0; list < 2; list++) {
        for (size_t count = bcs_read_count(in); count > 0 && !in->problem; count--) {
            bcs_read_uleb(in, TAG_BY_VALUE);
            skip_tag(in, nesting_left);
        }
    }
    bcs_read_u8(in);
}

static void skip_tag(bcs_reader *in, unsigned nesting_left) {
    uint8_t kind = bcs_read_u8(in);
    if (tag_primitive_name(kind))
        return;
    if (kind >= TAG_KIND_COUNT)
        bcs_fail(in, "an unknown kind of type");
    else if (nesting_left == 0)
        bcs_fail(in, "a type is nested too deeply");
    else if (kind == TAG_VECTOR)
        skip_tag(in, nesting_left - 1);
    else if (kind == TAG_STRUCT)
        skip_struct(in, nesting_left - 1);
    else
        skip_function(in, nesting_left - 1);
}

mg_bytes tag_read(bcs_reader *in, unsigned max_nesting) {
    size_t start = in->offset;
    skip_tag(in, max_nesting < TAG_MAX_NESTING ? max_nesting : TAG_MAX_NESTING);
    return bcs_read_since(in, start);
}

mg_bytes tag_read_struct(bcs_reader *in, unsigned max_nesting) {
    size_t start = in->offset;
    skip_struct(in, max_nesting < TAG_MAX_NESTING ? max_nesting : TAG_MAX_NESTING);
    return bcs_read_since(in, start);
}

bool tag_is_serializable(mg_bytes tag) {
    bcs_reader in = bcs_open(tag);
    return tag_read(&in, TAG_CHAIN_NESTING).size > 0;
}

bool tag_struct_is_serializable(mg_bytes struct_tag) {
    bcs_reader in = bcs_open(struct_tag);
    return tag_read_struct(&in, TAG_CHAIN_NESTING).size > 0;
}

tag_struct tag_split_struct(mg_bytes struct_tag) {
    bcs_reader in = bcs_open(struct_tag);
    tag_struct parts = {.address = bcs_read_address(&in)};
    parts.module = bcs_read_bytes(&in);
    parts.name = bcs_read_bytes(&in);
    parts.argument_count = bcs_read_count(&in);
    parts.arguments = bcs_read_raw(&in, bcs_left(&in));
    return parts;
}

bool tag_struct_is(const tag_struct *parts, const char *module, const char *name) {
    const mg_address framework = ADDRESS_OF(1);
    return address_equal(&parts->address, &framework) &&
           bytes_equal(parts->module, text_bytes(module)) &&
           bytes_equal(parts->name, text_bytes(name));
}

static void format_tag(buffer *out, bcs_reader *in, unsigned nesting_left);

static void format_struct(buffer *out, bcs_reader *in, unsigned nesting_left) {
    mg_address address = bcs_read_address(in);
    address_write(out, &address);
    for (int part = 0; part < 2; part++) {
        mg_bytes name = bcs_read_bytes(in);
        buffer_text(out, "::");
        buffer_add(out, name.data, name.size);
    }
    size_t count = bcs_read_count(in);
    for (size_t i = 0; i < count && !in->problem; i++) {
        buffer_text(out, i == 0 ? "<" : ", ");
        format_tag(out, in, nesting_left);
    }
    if (count > 0)
        buffer_byte(out, '>');
}

static void format_function(buffer *out, bcs_reader *in, unsigned nesting_left) {
    static const char *const passings[] = {"&", "&mut ", ""};
    static const char *const abilities[] = {"copy", "drop", "store", "key"};
    for (int list = 0; list < 2; list++) {
        buffer_text(out, list == 0 ? "|" : "|(");
        size_t count = bcs_read_count(in);
        for (size_t i = 0; i < count && !in->problem; i++) {
            buffer_text(out, i == 0 ? "" : ", ");
            buffer_text(out, passings[bcs_read_uleb(in, TAG_BY_VALUE)]);
            format_tag(out, in, nesting_left);
        }
    }
    buffer_byte(out, ')');
    unsigned set = bcs_read_u8(in);
    const char *before = " has ";
    for (unsigned i = 0; i < COUNT_OF(abilities); i++) {
        if (set >> i & 1U) {
            buffer_format(out, "%s%s", before, abilities[i]);
            before = " + ";
        }
    }
}

static void format_tag(buffer *out, bcs_reader *in, unsigned nesting_left) {
    uint8_t kind = bcs_read_u8(in);
    const char *primitive = tag_primitive_name(kind);
    if (in->problem || kind >= TAG_KIND_COUNT || (!primitive && nesting_left == 0)) {
        bcs_fail(in, "a damaged type");
        buffer_byte(out, '?');
    } else if (primitive) {
        buffer_text(out, primitive);
    } else if (kind == TAG_VECTOR) {
        buffer_text(out, "vector<");
        format_tag(out, in, nesting_left - 1);
        buffer_byte(out, '>');
    } else if (kind == TAG_STRUCT) {
        format_struct(out, in, nesting_left - 1);
    } else {
        format_function(out, in, nesting_left - 1);
    }
}

void tag_format(buffer *out, mg_bytes tag) {
    bcs_reader in = bcs_open(tag);
    format_tag(out, &in, TAG_MAX_NESTING);
}

void tag_format_struct(buffer *out, mg_bytes struct_tag) {
    bcs_reader in = bcs_open(struct_tag);
    format_struct(out, &in, TAG_MAX_NESTING);
}
