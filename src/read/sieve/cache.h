/* FORWARD */
#include "read/sieve/sieve.h"
