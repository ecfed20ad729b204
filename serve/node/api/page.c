/* The live page, which lists the transactions as they come. */
#include "serve/node/api/page.h"

#include "serve/node/api/routes.h"
#include "serve/node/assets.h"

void reply_as_page(api_call *call) {
    call->reply->content_type = "text/html; charset=utf-8";
    reply_header(call->reply, "X-Frame-Options", "DENY");
}

static bool get_page(api_call *call) {
    reply_as_page(call);
    reply_header(call->reply, "Content-Security-Policy",
                 "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                 "img-src data:");
    return reply_bytes(call, text_bytes(LIVE_HTML));
}

/* The report's own style sheet comes first, so that the two look alike. */
static bool get_style(api_call *call) {
    call->reply->content_type = "text/css; charset=utf-8";
    return reply_bytes(call, text_bytes(PAGE_CSS LIVE_CSS));
}

static bool get_script(api_call *call) {
    call->reply->content_type = "text/javascript; charset=utf-8";
    return reply_bytes(call, text_bytes(LIVE_JS));
}

const route page_routes[] = {
    {"GET", "/", get_page},
    {"GET", "/movegas/live.css", get_style},
    {"GET", "/movegas/live.js", get_script},
    {0},
};
