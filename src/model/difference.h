/* FORWARD */
#include "model/difference/difference.h"
