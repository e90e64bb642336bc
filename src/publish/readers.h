/* FORWARD */
#include "publish/views/views.h"
