# The built-in soils, and where each of their values comes from.

SOILS := $(FIGURES)/soils.csv $(FIGURES)/soil-sources.csv
TABLES += $(SOILS)

.PHONY: soils
soils: $(SOILS)

$(FIGURES)/soils.csv: $(BIN)/soilinfo
	$(BIN)/soilinfo -o $@

$(FIGURES)/soil-sources.csv: $(BIN)/soilinfo
	$(BIN)/soilinfo --sources -o $@
