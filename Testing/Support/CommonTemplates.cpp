#define VOXA_INSTANCE template
#include "CommonTemplates.h"
