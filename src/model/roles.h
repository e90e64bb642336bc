/* FORWARD */
#include "model/settings/settings.h"
