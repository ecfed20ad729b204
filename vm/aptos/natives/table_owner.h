/* Names a table, for reports, by the resource or table item that holds it. */
#ifndef MOVEGAS_APTOS_NATIVES_TABLE_OWNER_H
#define MOVEGAS_APTOS_NATIVES_TABLE_OWNER_H

#include "vm/aptos/natives/support.h"

/* The `owner` of an mg_slot; NULL if nothing that the stage has touched holds the table. */
const char *ap_find_table_owner(ap_context *context, const mg_address *handle);

#endif
