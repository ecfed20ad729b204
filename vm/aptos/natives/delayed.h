/* Delayed fields. When the chain executes a block it holds the values of aggregator_v2 as opaque
 * ids. movegas holds plain integers, and mimics the few places where Move code can tell. */
#ifndef MOVEGAS_APTOS_NATIVES_DELAYED_H
#define MOVEGAS_APTOS_NATIVES_DELAYED_H

#include "vm/aptos/natives/support.h"

/* Whether the chain would delay values of exactly this type in this stage. */
bool ap_is_delayed(const mv_call *call, const mv_type *type);
/* Whether that is so for any part of it. The type must have passed mv_need_layout. */
bool ap_type_has_delayed(const mv_call *call, const mv_type *type);

/* Whether a value of the native's first type argument holds one. Likewise after mv_need_layout. */
bool ap_value_has_delayed(const mv_call *call, const void *value);
/* The abstract size of such a value, with each derived string as one id. Needs no layout. */
uint64_t ap_size_with_delayed(const mv_call *call, const void *value);

#endif
