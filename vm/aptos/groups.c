/* A group's value is a count and that many (struct tag, bytes) pairs, sorted by the tag's BCS. */
#include "vm/aptos/chain.h"

#include "vm/move/tag.h"

/* Where a member is, or would be. Offsets are into the group's value. */
typedef struct place {
    size_t count;
    size_t first;
    size_t start;
    size_t end; /* equal to `start` if the member is absent */
    mg_bytes value;
} place;

/* As tag_read_struct, without its check of each letter of the names. */
static inline mg_bytes read_tag(bcs_reader *in) {
    size_t start = in->offset;
    bcs_read_raw(in, MG_ADDRESS_SIZE);
    bcs_read_bytes(in);
    bcs_read_bytes(in);
    for (size_t count = bcs_read_count(in); count > 0 && !in->problem; count--)
        tag_read(in, TAG_MAX_NESTING);
    return (mg_bytes){in->input.data + start, in->offset - start};
}

/* Only with `to_add` is the place of an absent member found. */
static inline place locate(mg_chain *chain, const ap_slot *group, mg_bytes tag, bool to_add) {
    place at = {0};
    if (!group->now.exists)
        return at;
    bcs_reader in = bcs_open(group->now.value);
    at.count = bcs_read_count(&in);
    at.first = at.start = at.end = in.offset;
    for (size_t i = 0; i < at.count && !in.problem; i++) {
        size_t start = in.offset;
        mg_bytes member = read_tag(&in);
        mg_bytes value = bcs_read_bytes(&in);
        if (bytes_equal(member, tag)) {
            at = (place){at.count, at.first, start, in.offset, value};
            break;
        }
        if (to_add && bytes_compare(member, tag) < 0)
            at.start = at.end = in.offset;
    }
    if (in.problem)
        mv_fail_with(chain->context.vm, MG_STATUS_UNEXPECTED_DESERIALIZATION_ERROR,
                     "a resource group in the state is damaged: %s", in.problem);
    return at;
}

bool ap_group_find(mg_chain *chain, const ap_slot *group, mg_bytes tag, mg_bytes *value) {
    place at = locate(chain, group, tag, false);
    *value = at.value;
    return at.end > at.start;
}

void ap_group_set(mg_chain *chain, ap_slot *group, mg_bytes tag, const mg_bytes *value) {
    place at = locate(chain, group, tag, true);
    size_t count = at.count - (at.end > at.start) + (value != NULL);
    if (count == 0) {
        ap_slot_set(chain, group, NULL, AP_BILLED);
        return;
    }
    mg_bytes old = group->now.exists ? group->now.value : text_bytes("");
    buffer *out = ap_fresh_scratch(chain);
    bcs_write_uleb(out, count);
    buffer_add(out, old.data + at.first, at.start - at.first);
    if (value) {
        buffer_add(out, tag.data, tag.size);
        bcs_write_bytes(out, *value);
    }
    buffer_add(out, old.data + at.end, old.size - at.end);
    mg_bytes merged = ap_copy_buffer(chain, out);
    ap_slot_set(chain, group, &merged, AP_BILLED);
}
