/* Publishing the modules that a transaction has asked for. */
#ifndef MOVEGAS_VM_APTOS_PUBLISH_PUBLISH_H
#define MOVEGAS_VM_APTOS_PUBLISH_PUBLISH_H

#include "vm/aptos/context.h"

/* Call it when the payload has run. Closes the request and, if there was one, pays for the modules
 * and what they depend on, checks them, writes them and runs each new one's init_module. Throws. */
void ap_publish(ap_context *context);

#endif
