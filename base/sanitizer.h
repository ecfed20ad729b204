/* Lets our own allocators tell AddressSanitizer which bytes are in use. */
#ifndef MOVEGAS_BASE_SANITIZER_H
#define MOVEGAS_BASE_SANITIZER_H

#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define IS_SANITIZED 1
#endif
#endif

#ifdef IS_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define IS_SANITIZED 0
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#endif
