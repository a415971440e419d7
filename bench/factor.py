#!/usr/bin/env python3
"""Compares `lingflow factor` with alphalens on a random panel: factor.py LINGFLOW DAYS ASSETS.

Needs alphalens-reloaded. Both sides read the same CSV file; times are CPU seconds.
"""

import json
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pandas as pd
from alphalens import performance, utils


def write_panel(file: str, days: int, assets: int) -> None:
    random = np.random.default_rng(1)
    factor = np.cumsum(random.normal(size=(days, assets)) * 0.1, axis=0) + random.normal(size=assets)
    returns = random.normal(size=(days, assets)) * 0.02 + np.roll(factor, 1, axis=0) * 0.0002
    index = pd.MultiIndex.from_product([pd.bdate_range("2012-01-02", periods=days), [f"A{n}" for n in range(assets)]], names=["date", "asset"])
    panel = pd.DataFrame({"factor": factor.round(3).ravel(), "close": (100 * np.cumprod(1 + returns, axis=0)).round(6).ravel()}, index)
    panel.loc[random.random(len(panel)) < 0.02, "factor"] = np.nan
    panel.to_csv(file)


def main(lingflow: str, days: str, assets: str) -> None:
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        write_panel(file.name, int(days), int(assets))
        ours = json.loads(subprocess.run([lingflow, "factor", file.name, "--format", "json"], capture_output=True).stdout)["figures"]
        our_time = os.times().children_user + os.times().children_system

        start = time.process_time()
        panel = pd.read_csv(file.name, parse_dates=["date"], index_col=["date", "asset"])
        data = utils.get_clean_factor_and_forward_returns(panel.factor, panel.close.unstack(), periods=(1,), filter_zscore=None)
        ic = performance.factor_information_coefficient(data).iloc[:, 0].dropna()
        quintiles = performance.mean_return_by_quantile(data, demeaned=False)[0].iloc[:, 0]
        turnover = performance.quantile_turnover(data.factor_quantile, 5).mean()
        their_time = time.process_time() - start

    print(f"largest difference in IC {np.abs(ic.to_numpy() - [day['value'] for day in ours['ic']]).max():.1e},",
          f"quintile returns {np.abs(quintiles.to_numpy() - ours['quintile_returns']).max():.1e}, turnover {abs(turnover - ours['turnover']):.1e}")
    print(f"lingflow {our_time:.2f} s, alphalens {their_time:.2f} s: {their_time / our_time:.1f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
