import numpy as np


def clip(charge, cfg):
    return float(np.clip(charge, 0.0, cfg.capacity))


class Cell:
    def __init__(self, cfg):
        self.cfg, self.charge = cfg, 0.0

    def exchange(self, share):
        """Gives the energy that is drawn from the house."""
        before = self.charge
        self.charge = clip(before + share * self.cfg.power, self.cfg)
        stored = self.charge - before
        return stored / self.cfg.efficiency if stored > 0 else stored
