/* FORWARD */
#include "command/session/session.h"
