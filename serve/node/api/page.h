/* Replies that are pages. */
#ifndef MOVEGAS_SERVE_NODE_API_PAGE_H
#define MOVEGAS_SERVE_NODE_API_PAGE_H

#include "serve/node/api/call.h"

/* Marks the reply as HTML, which no other page may frame. */
void reply_as_page(api_call *call);

#endif
