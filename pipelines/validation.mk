# The wheel model against single-wheel tests, on the cited soils, with nothing fitted.

VALIDATION := $(FIGURES)/validation.csv $(FIGURES)/validation.png
TABLES += $(VALIDATION)

.PHONY: validation
validation: $(VALIDATION)

$(FIGURES)/validation.csv: $(DATA)/wheel-tests.csv $(BIN)/wheelsolve
	$(BIN)/wheelsolve $< --errors -o $@

# A curve for each series, from its first row.
$(WORK)/validation-curves.csv: $(DATA)/wheel-tests.csv $(BIN)/wheelsolve | $(WORK)
	awk -F, '!seen[$$1]++' $< | $(BIN)/wheelsolve - --slip 0:0.6:0.01 -o $@

$(FIGURES)/validation.png: $(DATA)/wheel-tests.csv $(WORK)/validation-curves.csv \
    $(PIPELINES)/validation.gp $(PLOTTER)
	$(call plot,validation)
