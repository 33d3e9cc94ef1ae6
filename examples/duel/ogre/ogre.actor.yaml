tags: [fighter]
charts: [boss]
animator: ogre
vars: { foe: knight }
