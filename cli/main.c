#include <movegas/base.h>

#include <stdio.h>

int main(void) {
    printf("movegas %s\n", mg_version());
    return 0;
}
