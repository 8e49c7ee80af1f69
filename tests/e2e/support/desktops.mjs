// What openers look at to choose a browser.
export const desktops = {
  none: {},
  unknown: { XDG_CURRENT_DESKTOP: 'sway', WAYLAND_DISPLAY: 'none' },
  GNOME: { XDG_CURRENT_DESKTOP: 'GNOME' },
  Ubuntu: { XDG_CURRENT_DESKTOP: 'ubuntu:GNOME', GNOME_DESKTOP_SESSION_ID: 'set', WAYLAND_DISPLAY: 'none' },
  'KDE 5': { XDG_CURRENT_DESKTOP: 'KDE', KDE_FULL_SESSION: 'true', KDE_SESSION_VERSION: '5' },
  'KDE 6': { XDG_CURRENT_DESKTOP: 'KDE', KDE_FULL_SESSION: 'true', KDE_SESSION_VERSION: '6' },
  Xfce: { XDG_CURRENT_DESKTOP: 'XFCE' },
};

/** Makes the recording opener the desktop's own, which xdg-open runs without looking at $BROWSER. */
export function setDefaultBrowser(home) {
  home.write('.local/share/applications/default.desktop', `[Desktop Entry]\nType=Application\nExec=${home.env.BROWSER} %u\n`);
  home.write('.config/mimeapps.list', '[Default Applications]\nx-scheme-handler/https=default.desktop\n');
}
