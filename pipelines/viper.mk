# VIPER as built: its figures with their sources, its masses and its CAD.

VIPER := $(addprefix $(FIGURES)/viper,-sources.csv -published.csv -mass.csv .glb)
TABLES += $(VIPER)

.PHONY: viper
viper: $(VIPER)

$(FIGURES)/viper-sources.csv: $(BIN)/cadgen
	$(BIN)/cadgen viper --sources -o $@

$(FIGURES)/viper-published.csv: $(FIGURES)/viper-sources.csv
	awk -F, 'NR == 1 || $$5 == "secondary"' $< >$@

$(FIGURES)/viper-mass.csv: $(BIN)/cadgen
	$(BIN)/cadgen viper --mass -o $@

$(FIGURES)/viper.glb: $(BIN)/cadgen
	$(BIN)/cadgen viper -o $@
