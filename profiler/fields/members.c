/* A group's value is a count, and that many StructTags and values. */
#include "profiler/fields/members.h"

#include "base/bcs.h"

enum {
    TAG_VECTOR = 6,
    TAG_STRUCT = 7,
    TAG_FUNCTION = 11,
    MAX_TAG_DEPTH = 32,
};

static void skip_type_tags(bcs_reader *in, unsigned depth);

static void skip_struct_tag(bcs_reader *in, unsigned depth) {
    (void)bcs_read_raw(in, MG_ADDRESS_SIZE);
    (void)bcs_read_bytes(in);
    (void)bcs_read_bytes(in);
    skip_type_tags(in, depth);
}

static void skip_type_tag(bcs_reader *in, unsigned depth) {
    uint8_t kind = bcs_read_u8(in);
    if (depth > MAX_TAG_DEPTH) {
        bcs_fail(in, "a type nests too deeply");
    } else if (kind == TAG_VECTOR) {
        skip_type_tag(in, depth + 1);
    } else if (kind == TAG_STRUCT) {
        skip_struct_tag(in, depth + 1);
    } else if (kind == TAG_FUNCTION) { /* its parameters and results, each after a reference mark */
        for (int list = 0; list < 2; list++) {
            for (size_t left = bcs_read_count(in); left && !in->problem; left--) {
                (void)bcs_read_u8(in);
                skip_type_tag(in, depth + 1);
            }
        }
        (void)bcs_read_u8(in); /* its abilities */
    }
}

static void skip_type_tags(bcs_reader *in, unsigned depth) {
    for (size_t left = bcs_read_count(in); left && !in->problem; left--)
        skip_type_tag(in, depth);
}

bool members_read(member_list *list, mg_chain *chain, mg_bytes group) {
    list->group_size = group.size;
    list->count = 0;
    bcs_reader in = bcs_open(group);
    for (size_t left = group.size ? bcs_read_count(&in) : 0; left; left--) {
        size_t start = in.offset;
        skip_struct_tag(&in, 0);
        group_member member = {.tag = bcs_read_since(&in, start)};
        member.value = bcs_read_bytes(&in);
        member.size = in.offset - start;
        if (in.problem)
            break;
        mg_error cause;
        member.type = mg_chain_member_layout(chain, member.tag, &cause);
        if ((!member.type && cause.code == MG_ERROR_MEMORY) ||
            !ARRAY_RESERVE(list->members, list->capacity, list->count + 1))
            return false;
        list->members[list->count++] = member;
    }
    return true;
}
