/* FORWARD */
#include "engine/embedded.h"
