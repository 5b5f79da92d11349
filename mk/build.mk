# The library and the tools.

CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
    -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
PACKAGES := hdf5 gsl libpng libcjson expat gdal

# Other people's headers are not held to our warnings.
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,\
    $(foreach package,$(PACKAGES),$(shell $(PKG_CONFIG) --silence-errors --cflags $(package))))
PACKAGE_LIBS := \
    $(foreach package,$(PACKAGES),$(shell $(PKG_CONFIG) --silence-errors --libs $(package)))

# No fused multiply-add but in the kernels, so that results do not depend on the optimiser.
RG_CPPFLAGS = -Ilib -I$(BUILD)/generated -D_GNU_SOURCE $(PACKAGE_CFLAGS)
RG_CFLAGS := -std=c11 -fopenmp -fno-math-errno -ffp-contract=off $(WARNINGS)
RG_LIBS := -Wl,--as-needed $(PACKAGE_LIBS) -lembree3 -lm

# A file named *_avx2.c or *_avx512.c is compiled for that set, and called only where it runs.
isa_flags = $(if $(filter %_avx512.c,$1),-mavx512f -mavx512dq -mfma -ffp-contract=fast,\
    $(if $(filter %_avx2.c,$1),-mavx2 -mfma -ffp-contract=fast))

LIB_SOURCES := $(sort $(wildcard lib/*/*.c))
ifeq ($(filter x86_64-%,$(shell $(CC) -dumpmachine)),)
LIB_SOURCES := $(filter-out %_avx2.c %_avx512.c,$(LIB_SOURCES))
endif
LIB_OBJECTS := $(LIB_SOURCES:%.c=$(BUILD)/obj/%.o) $(BUILD)/obj/catalog.o
LIBRARY := $(BUILD)/libregolith.a
TOOLS := $(patsubst src/%.c,$(BIN)/%,$(sort $(wildcard src/*.c)))
CATALOG := $(sort $(wildcard data/*.csv data/*/*.*))

COMPILE = $(CC) $(RG_CPPFLAGS) $(CPPFLAGS) $(RG_CFLAGS) $(CFLAGS) $(call isa_flags,$<) -MMD -MP
LINK = $(CC) $(RG_CFLAGS) $(CFLAGS) $(LDFLAGS)

# V=1 shows whole commands.
say = $(if $(V),,@printf '  %-8s%s\n' $1 $@;)

# $(eval $(call remember,FILE,VARIABLE)) makes FILE a target that is out of date just when the
# variable has changed, so that a new flag or a deleted source rebuilds what it should.
define remember
ifneq ($$(file <$1),$$(strip $$($2)))
$1: FORCE
endif
$1:
	@mkdir -p $$(@D); printf '%s\n' '$$(subst ','\'',$$(strip $$($2)))' >$$@
endef

.PHONY: all FORCE
all: $(TOOLS) ## build the tools into bin/

FLAGS = $(CC) $(RG_CPPFLAGS) $(CPPFLAGS) $(RG_CFLAGS) $(CFLAGS) $(LDFLAGS) $(LDLIBS)
MEMBERS = $(LIB_SOURCES) $(CATALOG)
$(eval $(call remember,$(BUILD)/flags,FLAGS))
$(eval $(call remember,$(BUILD)/members,MEMBERS))

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call say,cc) $(COMPILE) -c $< -o $@

$(BUILD)/generated/catalog.c: $(CATALOG) $(BUILD)/members scripts/embed-catalog
	@mkdir -p $(@D)
	$(call say,embed) scripts/embed-catalog data $(CATALOG) >$@

$(BUILD)/obj/catalog.o: $(BUILD)/generated/catalog.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(call say,cc) $(COMPILE) -c $< -o $@

$(LIBRARY): $(LIB_OBJECTS) $(BUILD)/members
	$(call say,ar) rm -f $@; $(AR) qcsD $@ $(LIB_OBJECTS)

$(TOOLS): $(BIN)/%: $(BUILD)/obj/src/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(call say,link) $(LINK) $^ $(RG_LIBS) $(LDLIBS) -o $@

-include $(wildcard $(BUILD)/obj/*.d $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)
